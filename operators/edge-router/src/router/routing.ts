import { matchesSelector } from '@keelson/api/core';
import type { AZEdgeRouter, BgpPeer, EVPNRouteReflector, RouterSpec, Routing } from '@keelson/api/edge-router';
import { canonicalCidrs } from './vpc-settings.ts';

/** A speaker is behind its VPC's router. */
const SPEAKER_HOPS = 2;
const DEFAULT_INTERVAL_SECONDS = 30;

export function hasServiceVlan({ metadata, spec: { vlan, serviceVlan } }: AZEdgeRouter): boolean {
  const key = (ref: NonNullable<RouterSpec['vlan']>): string => `${ref.namespace || metadata.namespace}/${ref.name}`;
  return vlan !== undefined && serviceVlan !== undefined && key(vlan) !== key(serviceVlan);
}

/** Without `bgpPeers` or a session for each VPC, what speakers announce has nowhere to go. */
export const hasSpeakers = ({ internalPeers, bgpPeers = [], ovnTransitMode }: RouterSpec): boolean =>
  internalPeers.enabled && (bgpPeers.length > 0 || ovnTransitMode === 'bgp-per-vrf');

export function routingOf(router: AZEdgeRouter, replicas: number): Routing {
  const { spec } = router;
  const { internalPeers, bfd } = spec;
  return {
    replicas,
    ovnTransitMode: spec.ovnTransitMode,
    asn: spec.asn || undefined,
    uplink: spec.vlan && { gateway: spec.vlanGateway || undefined },
    serviceUplink: hasServiceVlan(router) ? { gateway: spec.serviceVlanGateway || undefined } : undefined,
    evpnPeers: spec.evpnPeers ?? [],
    evpnUnderlayPrefixes: canonicalCidrs(spec.evpnUnderlayPrefixes),
    bgpPeers: spec.bgpPeers ?? [],
    speakers: hasSpeakers(spec)
      ? {
          asn: internalPeers.asn || undefined,
          acceptPrefixes: canonicalCidrs(internalPeers.acceptPrefixes),
          multihopTTL: internalPeers.multihopTTL || SPEAKER_HOPS,
          bfd: internalPeers.bfd,
        }
      : undefined,
    bfd: {
      minTx: bfd.minTx,
      minRx: bfd.minRx,
      multi: bfd.multi,
      external: bfd.external.enabled,
      externalIP: bfd.external.ip || undefined,
    },
    intervalSeconds: spec.configWatcher.interval || DEFAULT_INTERVAL_SECONDS,
  };
}

export const selects = ({ spec }: EVPNRouteReflector, { metadata }: AZEdgeRouter): boolean =>
  spec.azEdgeRouterSelector !== undefined && matchesSelector(spec.azEdgeRouterSelector, metadata.labels);

/** A reflector of another AS is left out, and says so in its own status. */
export function reflectorPeers(router: AZEdgeRouter, reflectors: readonly EVPNRouteReflector[]): BgpPeer[] {
  const peers = reflectors
    .filter((reflector) => selects(reflector, router) && reflector.spec.asn === router.spec.asn)
    .flatMap(({ spec: { ips, asn, multihopTTL } }) => ips.map((ip) => ({ ip, asn, multihopTTL })));
  return [...new Map(peers.map((peer) => [peer.ip, peer])).values()];
}
