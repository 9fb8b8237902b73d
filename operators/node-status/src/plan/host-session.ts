import type { HostSession as HostSessionSpec } from '@keelson/api/node-status';
import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { NodeFacts } from './facts.ts';
import { field, type Checked } from './problem.ts';
import { nodeAddress, ordinary } from './underlay.ts';

/** The two ends of a veth pair, in one family. */
interface VethAddresses {
  readonly router: ip.InterfaceAddress;
  readonly host: ip.InterfaceAddress;
}

export interface HostSession {
  readonly asn: number;
  readonly hostAs: number | 'external';
  readonly ends: readonly VethAddresses[];
}

function endsIn(cidr: ip.Cidr, node: NodeFacts): ip.Parsed<VethAddresses> {
  const taken = node.addresses.find((address) => ip.contains(cidr, address));
  if (taken)
    return E.left(`${cidr.toString()} holds the node's own address ${taken.toString()}; use a network of its own`);
  // OpenPERouter's arithmetic, which users' BGP speakers are configured by: it skips only an address that ends in 0.
  const first = cidr.first % 256n === 0n ? 1 : 0;
  const at = (position: number): ip.Parsed<ip.InterfaceAddress> =>
    E.map((address: ip.Address) => new ip.InterfaceAddress(address, cidr.prefixLength))(
      nodeAddress(cidr, position, node),
    );
  return pipe(
    E.Do,
    E.apS('router', at(first)),
    E.apS('host', at(first + node.index + 1)),
    E.filterOrElse(
      ({ host }) => ip.contains(ip.hosts(cidr), host.address),
      () => `${cidr.toString()} has only its broadcast address left for node index ${node.index}; use a larger network`,
    ),
  );
}

const FAMILY_FIELDS = [
  ['IPv4', 'ipv4'],
  ['IPv6', 'ipv6'],
] as const;

export function checkHostSession(spec: HostSessionSpec, node: NodeFacts): Checked<HostSession> {
  const checkEnds = (family: ip.Family, text: string): ip.Parsed<VethAddresses> =>
    pipe(
      ip.only(family, ip.parseCidr)(text),
      E.flatMap(ordinary),
      E.flatMap((cidr) => endsIn(cidr, node)),
    );
  const checked = FAMILY_FIELDS.flatMap(([family, key]) => {
    const text = spec.localcidr[key];
    return text === undefined ? [] : [field(`spec.hostsession.localcidr.${key}`, checkEnds(family, text))];
  });
  const hostAs = spec.hostasn ?? (spec.hosttype === 'internal' ? spec.asn : 'external');
  return pipe(
    E.sequenceArray(checked),
    E.map((ends): HostSession => ({ asn: spec.asn, hostAs, ends })),
  );
}
