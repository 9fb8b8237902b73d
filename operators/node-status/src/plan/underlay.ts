import * as ip from '@keelson/ip';
import { parseInterfaceName, type InterfaceName } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { UnderlayResource } from '../shared/resource.ts';
import type { NodeFacts } from './facts.ts';
import { unreserved } from './names.ts';
import { checkNeighbor, type Neighbor } from './neighbor.ts';
import { eachOf, field, refuse, withoutRepeats, type Checked } from './problem.ts';

/** An Underlay as it applies to one node. */
export interface Fabric {
  readonly resource: UnderlayResource;
  readonly asn: number;
  readonly routerId: ip.Address;
  readonly uplinks: readonly InterfaceName[];
  readonly neighbors: readonly Neighbor[];
  readonly vtep: ip.DualStack<ip.Address>;
}

type Spec = UnderlayResource['spec'];

/** The address at `position` in a network that all nodes share. */
export function nodeAddress(cidr: ip.Cidr, position: number, node: NodeFacts): ip.Parsed<ip.Address> {
  const tooSmall = `${cidr.toString()} has no address left for node index ${node.index}; use a larger network`;
  return E.mapLeft(() => tooSmall)(ip.nth(cidr, position));
}

/** A network whose addresses can go on an interface. */
export function ordinary<A extends ip.Cidr | ip.InterfaceAddress>(value: A): ip.Parsed<A> {
  const use = ip.specialUse(value.kind === 'Cidr' ? value : value.cidr);
  return use === undefined || (use === 'link-local' && value.family === 'IPv4')
    ? E.right(value)
    : E.left(`${value.toString()} includes ${use} addresses; use an ordinary network`);
}

function checkUplinks({ interfaces }: Spec): Checked<readonly InterfaceName[]> {
  return pipe(
    eachOf('spec.interfaces', interfaces, ({ networkDevice }, path) =>
      field(`${path}.networkDevice.interfaceName`, unreserved(parseInterfaceName(networkDevice.interfaceName))),
    ),
    E.tap((names) => withoutRepeats('spec.interfaces', names)),
  );
}

function checkVtep({ tunnelEndpoint }: Spec, node: NodeFacts): Checked<ip.DualStack<ip.Address>> {
  if (!tunnelEndpoint) return E.right({});
  const ownAddress = (text: string): ip.Parsed<ip.Address> =>
    pipe(
      ip.parseCidr(text),
      E.flatMap(ordinary),
      E.flatMap((cidr) => nodeAddress(cidr, node.index, node)),
    );
  const oneOfEach = ip.parseDualStack(tunnelEndpoint.cidrs, ip.parseCidr);
  return field(
    'spec.tunnelEndpoint.cidrs',
    E.flatMap(oneOfEach, () => ip.parseDualStack(tunnelEndpoint.cidrs, ownAddress)),
  );
}

function checkRouterId({ routeridcidr }: Spec, node: NodeFacts): Checked<ip.Address> {
  return field(
    'spec.routeridcidr',
    E.flatMap(ip.only('IPv4', ip.parseCidr)(routeridcidr), (cidr) => nodeAddress(cidr, node.index + 1, node)),
  );
}

export function checkUnderlay(resource: UnderlayResource, node: NodeFacts): Checked<Fabric> {
  const { spec } = resource;
  // The schema refuses these, but an object may have been stored under another project's CRD.
  if (spec.isis ?? spec.srv6) return refuse('IS-IS and SRv6 are not supported; remove spec.isis and spec.srv6');
  return pipe(
    checkUplinks(spec),
    E.map((uplinks) => ({ resource, asn: spec.asn, uplinks })),
    E.bind('routerId', () => checkRouterId(spec, node)),
    E.bind('vtep', () => checkVtep(spec, node)),
    E.bind('neighbors', ({ uplinks }) =>
      eachOf('spec.neighbors', spec.neighbors, (neighbor, path) => checkNeighbor(neighbor, path, uplinks, node)),
    ),
    E.tap(({ neighbors }) =>
      withoutRepeats(
        'spec.neighbors',
        neighbors.map(({ peer }) => peer.toString()),
      ),
    ),
  );
}
