import * as E from 'fp-ts/lib/Either.js';
import * as t from 'io-ts';
import { jsonOutput, type Answer, type Run } from '../command.ts';
import type { VrfName } from '../values.ts';

/** Any `show` command of ours, decoded. */
export const show = <A>(run: Run, what: string, codec: t.Decoder<unknown, A>): Answer<A> =>
  jsonOutput(run, ['vtysh', '-c', `show ${what} json`], codec);

const showAs = async <A, B>(run: Run, what: string, codec: t.Decoder<unknown, A>, shape: (raw: A) => B): Answer<B> =>
  E.map(shape)(await show(run, what, codec));

export interface BgpNeighbor {
  /** `default` outside any VRF. */
  readonly vrf: string;
  /** An address, or the interface of an unnumbered neighbour. */
  readonly peer: string;
  readonly remoteAsn: number | undefined;
  /** FRR's word for it: Idle, Connect, Active, OpenSent, OpenConfirm or Established. */
  readonly state: string;
  /** Seconds since 1970. It can wobble by a second between readings. */
  readonly establishedAt: number | undefined;
  readonly connectionsEstablished: number;
  readonly connectionsDropped: number;
  /** Summed over address families, like `prefixesSent`. */
  readonly prefixesAccepted: number;
  readonly prefixesSent: number;
}

const neighborJson = t.intersection([
  t.type({ bgpState: t.string, connectionsEstablished: t.number, connectionsDropped: t.number }),
  t.partial({
    remoteAs: t.number,
    bgpTimerUpEstablishedEpoch: t.number,
    addressFamilyInfo: t.record(t.string, t.partial({ acceptedPrefixCounter: t.number, sentPrefixCounter: t.number })),
  }),
]);

// Beside its neighbours, each VRF's object holds its own name and number.
const neighborsJson = t.record(t.string, t.record(t.string, t.union([neighborJson, t.string, t.number])));

function toNeighbor(vrf: string, peer: string, raw: t.TypeOf<typeof neighborJson>): BgpNeighbor {
  const families = Object.values(raw.addressFamilyInfo ?? {});
  return {
    vrf,
    peer,
    remoteAsn: raw.remoteAs || undefined,
    state: raw.bgpState,
    establishedAt: raw.bgpState === 'Established' ? raw.bgpTimerUpEstablishedEpoch : undefined,
    connectionsEstablished: raw.connectionsEstablished,
    connectionsDropped: raw.connectionsDropped,
    prefixesAccepted: families.reduce((sum, family) => sum + (family.acceptedPrefixCounter ?? 0), 0),
    prefixesSent: families.reduce((sum, family) => sum + (family.sentPrefixCounter ?? 0), 0),
  };
}

export const bgpNeighbors = (run: Run): Answer<BgpNeighbor[]> =>
  showAs(run, 'bgp vrf all neighbors', neighborsJson, (vrfs) =>
    Object.entries(vrfs).flatMap(([vrf, peers]) =>
      Object.entries(peers).flatMap(([peer, raw]) => (typeof raw === 'object' ? [toNeighbor(vrf, peer, raw)] : [])),
    ),
  );

const bfdPeerJson = t.intersection([
  t.type({ peer: t.string, status: t.string }),
  t.partial({ vrf: t.string, interface: t.string, uptime: t.number, 'receive-interval': t.number }),
]);
export type BfdPeer = t.TypeOf<typeof bfdPeerJson>;

export const bfdPeers = (run: Run): Answer<BfdPeer[]> => show(run, 'bfd peers', t.array(bfdPeerJson));

const ribRouteJson = t.intersection([
  t.type({ prefix: t.string, protocol: t.string, vrfName: t.string }),
  t.partial({
    selected: t.boolean,
    installed: t.boolean,
    nexthops: t.array(t.partial({ ip: t.string, interfaceName: t.string, active: t.boolean, fib: t.boolean })),
  }),
]);
export type RibRoute = t.TypeOf<typeof ribRouteJson>;

const ribJson = t.record(t.string, t.array(ribRouteJson));

/** zebra's routes of one family, in one VRF or in all. */
export function ribRoutes(run: Run, family: 'IPv4' | 'IPv6', vrf: VrfName | 'default' | 'all'): Answer<RibRoute[]> {
  const what = `${family === 'IPv4' ? 'ip' : 'ipv6'} route vrf ${vrf}`;
  const flatten = (table: t.TypeOf<typeof ribJson>): RibRoute[] => Object.values(table).flat();
  return vrf === 'all'
    ? showAs(run, what, t.record(t.string, ribJson), (tables) => Object.values(tables).flatMap(flatten))
    : showAs(run, what, ribJson, flatten);
}

const evpnVniJson = t.intersection([
  t.type({ vni: t.number, type: t.keyof({ L2: null, L3: null }) }),
  t.partial({ vxlanIf: t.string, tenantVrf: t.string }),
]);
export type EvpnVni = t.TypeOf<typeof evpnVniJson>;

export const evpnVnis = (run: Run): Answer<EvpnVni[]> =>
  showAs(run, 'evpn vni', t.record(t.string, evpnVniJson), (vnis) => Object.values(vnis));
