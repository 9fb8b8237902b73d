import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import type { DraftMeta } from '../meta.ts';
import type { FieldError } from '../schema/schema.ts';
import type { RouterSpec } from './router-spec.ts';
import { mistakes } from './shared.ts';

function poolMistakes({ transitSubnet }: RouterSpec): FieldError[] {
  if (transitSubnet === undefined) return [];
  const field = 'spec.transitSubnet.cidr';
  const pool = ip.parseCidr(transitSubnet.cidr);
  if (E.isLeft(pool)) return [{ field, message: pool.left }];
  const special = ip.specialUse(pool.right);
  return mistakes([
    [special, field, `holds ${special} addresses, which Kube-OVN refuses; use a private range`],
    [pool.right.prefixLength > 30, field, 'is too small for one transit block; use /30 or larger'],
  ]);
}

/** Mistakes that concern the whole router. One that concerns a single VPC stops only that VPC, and is found later. */
export function checkRouter({ name, namespace }: DraftMeta, spec: RouterSpec): FieldError[] {
  const { vlan, serviceVlan, bgpPeers = [], evpnPeers = [], evpnUnderlayPrefixes = [] } = spec;
  const speaksBgp =
    bgpPeers.length + evpnPeers.length > 0 || spec.internalPeers.enabled || spec.ovnTransitMode === 'bgp-per-vrf';
  const hasSecondVlan =
    serviceVlan &&
    (serviceVlan.name !== vlan?.name || (serviceVlan.namespace || namespace) !== (vlan.namespace || namespace));
  const wantsVpcs = spec.vpcs.autoDiscovery || spec.vpcs.list?.length;
  return [
    ...mistakes([
      [speaksBgp && !spec.asn, 'spec.asn', 'is required for BGP peers and for bgp-per-vrf mode; set it'],
      [wantsVpcs && !spec.transitSubnet, 'spec.transitSubnet', 'is required to attach VPCs; set its cidr'],
      [serviceVlan && !vlan, 'spec.serviceVlan', 'needs spec.vlan; set that, or move this value there'],
      [hasSecondVlan && bgpPeers.length === 0, 'spec.serviceVlan', 'needs spec.bgpPeers; add a peer, or remove it'],
      [
        evpnUnderlayPrefixes.length > 0 && !(vlan && spec.vlanGateway),
        'spec.evpnUnderlayPrefixes',
        'are routed through the gateway of the uplink; set spec.vlan and spec.vlanGateway',
      ],
      [spec.peerAZEdgeRouters?.includes(name), 'spec.peerAZEdgeRouters', 'names this router itself; remove the entry'],
      ...evpnPeers.map(
        (peer, index) =>
          [
            bgpPeers.some((other) => other.ip === peer.ip && other.asn !== peer.asn),
            `spec.evpnPeers[${index}].asn`,
            'differs from that of the same address in spec.bgpPeers; make them equal',
          ] as const,
      ),
    ]),
    ...poolMistakes(spec),
  ];
}
