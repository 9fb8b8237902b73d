import type { Neighbor as NeighborSpec } from '@keelson/api/node-status';
import * as ip from '@keelson/ip';
import { parseInterfaceName, Password, type InterfaceName } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { NodeFacts } from './facts.ts';
import { field, ifGiven, refuse, type Checked } from './problem.ts';

export interface Neighbor {
  readonly peer: ip.Address | InterfaceName;
  readonly remoteAs: number | 'external' | 'internal';
  readonly password: Password | undefined;
  /** For the numbers and switches, which the schema has checked. */
  readonly spec: Omit<NeighborSpec, 'address' | 'interface' | 'password' | 'passwordSecret'>;
}

function checkAddress(text: string, path: string): Checked<ip.Address> {
  return E.flatMap(field(path, ip.parseAddress(text)), (address) => {
    const use = ip.specialUse(address);
    // Some clouds number their BGP links from 169.254.0.0/16.
    if (use === undefined || (use === 'link-local' && address.family === 'IPv4')) return E.right(address);
    return refuse(
      `${path}: ${address.toString()} is ${use}; give the neighbour's own address, or set interface instead`,
    );
  });
}

function checkInterface(spec: NeighborSpec, path: string, uplinks: readonly InterfaceName[]): Checked<InterfaceName> {
  if (spec.ebgpMultiHop) return refuse(`${path}.ebgpMultiHop: a neighbour on an interface is one hop away; remove it`);
  return E.flatMap(field(`${path}.interface`, parseInterfaceName(spec.interface ?? '')), (name) =>
    uplinks.includes(name)
      ? E.right(name)
      : refuse(`${path}.interface: ${name} is not in spec.interfaces; add it there`),
  );
}

function checkPassword(
  { password, passwordSecret }: NeighborSpec,
  path: string,
  node: NodeFacts,
): Checked<Password | undefined> {
  if (passwordSecret === undefined) {
    return ifGiven(password || undefined, (text) => field(`${path}.password`, Password.parse(text)));
  }
  const text = node.passwords.get(passwordSecret);
  if (text !== undefined) return field(`${path}.passwordSecret: Secret ${passwordSecret}`, Password.parse(text));
  return E.left({
    reason: 'DependencyFailed',
    message: `${path}.passwordSecret: the router's namespace has no Secret ${passwordSecret} with the key "password"; create it`,
  });
}

export function checkNeighbor(
  spec: NeighborSpec,
  path: string,
  uplinks: readonly InterfaceName[],
  node: NodeFacts,
): Checked<Neighbor> {
  return pipe(
    E.of({ spec, remoteAs: spec.asn ?? spec.type ?? ('external' as const) }),
    E.bindW('peer', (): Checked<Neighbor['peer']> =>
      spec.address === undefined ? checkInterface(spec, path, uplinks) : checkAddress(spec.address, `${path}.address`),
    ),
    E.bindW('password', () => checkPassword(spec, path, node)),
  );
}
