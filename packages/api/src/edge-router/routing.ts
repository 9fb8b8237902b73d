import * as s from '../schema/index.ts';
import type { TypeOf } from '../schema/schema.ts';
import { asn, bgpPeer, ipv4Address, ipv4Cidr, multihopTTL } from './shared.ts';

const uplink = s.object({ gateway: ipv4Address.optional().doc('Its gateway.') });

export const routing = s.object({
  replicas: s.int32({ minimum: 1 }).doc('How many replicas have addresses. It can be fewer than `spec.replicaCount`.'),
  ovnTransitMode: s.oneOf(['evpn', 'bgp-per-vrf']).doc('As in the spec.'),
  asn: asn.optional().doc('As in the spec.'),
  uplink: uplink.optional().doc('Present when the pods have `net1`.'),
  serviceUplink: uplink.optional().doc('Present when the pods have `net2`.'),
  evpnPeers: s.array(bgpPeer).default([]).doc('As in the spec.'),
  evpnUnderlayPrefixes: s.array(ipv4Cidr).default([]).doc('As in the spec.'),
  bgpPeers: s.array(bgpPeer).default([]).doc('As in the spec.'),
  speakers: s
    .object({
      asn: asn.optional().doc('Their AS number.'),
      acceptPrefixes: s.array(ipv4Cidr).doc('What they may announce by default. FRR holds it as `METALLB-IN`.'),
      multihopTTL: multihopTTL.doc('How many hops away they may be.'),
      bfd: s.boolean().doc('Whether BFD watches them.'),
    })
    .optional()
    .doc('Present when `internalPeers` is enabled and its routes have somewhere to go.'),
  bfd: s
    .object({
      minTx: s.int32().doc('As in the spec.'),
      minRx: s.int32().doc('As in the spec.'),
      multi: s.int32().doc('As in the spec.'),
      external: s.boolean().doc('`bfd.external.enabled`.'),
      externalIP: ipv4Address.optional().doc('`bfd.external.ip`.'),
    })
    .doc('The BFD settings.'),
  intervalSeconds: s.int32({ minimum: 1 }).doc('`configWatcher.interval`.'),
});
export type Routing = TypeOf<typeof routing>;
