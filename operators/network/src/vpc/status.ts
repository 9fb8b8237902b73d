import { isOwnedByKind, ownerOf } from '@keelson/api';
import type * as ovn from '@keelson/api/kube-ovn';
import { Subnet, type ParsedVpc, type VPC } from '@keelson/api/network';
import { unlessEmpty, type Context, type StatusPatch } from '@keelson/reconcile-kit';
import { valuesOf } from '../shared/steps.ts';
import type { Surroundings } from './surroundings.ts';

/** `subnets` shows the tenant's own, and so leaves out an edge router's transit networks. */
export function mirror({ metadata, status = {} }: ovn.Vpc, { subnets, links }: Surroundings): StatusPatch<VPC> {
  const known = new Set(status.subnets);
  const members = subnets.filter((subnet) => known.has(subnet.metadata.name) && isOwnedByKind(subnet, Subnet));
  const peeringLinks = valuesOf(links).map(({ remoteRef, local, nextHop }) => ({
    remoteVpcRef: remoteRef,
    localConnectIP: String(local),
    nextHopIP: String(nextHop),
  }));
  return {
    realName: metadata.name,
    standby: status.standby ?? false,
    default: status.default ?? false,
    defaultLogicalSwitch: status.defaultLogicalSwitch ?? '',
    router: status.router ?? '',
    tcpLoadBalancer: status.tcpLoadBalancer ?? '',
    udpLoadBalancer: status.udpLoadBalancer ?? '',
    sctpLoadBalancer: status.sctpLoadBalancer ?? '',
    tcpSessionLoadBalancer: status.tcpSessionLoadBalancer ?? '',
    udpSessionLoadBalancer: status.udpSessionLoadBalancer ?? '',
    sctpSessionLoadBalancer: status.sctpSessionLoadBalancer ?? '',
    subnets: members.flatMap((subnet) => ownerOf(subnet)?.name ?? []).sort(),
    vpcPeerings: status.vpcPeerings ?? [],
    peeringLinks: unlessEmpty(peeringLinks),
    enableExternal: status.enableExternal ?? false,
    extraExternalSubnets: status.extraExternalSubnets ?? [],
    enableBfd: status.enableBfd ?? false,
    bfdPort: status.bfdPort ?? {},
  };
}

/** Conditions for settings that are valid, and do less than their author may think. */
export function reportCaveats(ctx: Context<VPC>, { spec }: VPC, { policyRoutes }: ParsedVpc): void {
  const caveat = (type: string, applies: unknown, reason: string, message: string): void =>
    applies ? ctx.setCondition(type, false, { reason, message }) : ctx.removeCondition(type);
  caveat(
    'PolicyRoutesBetweenSubnets',
    !spec.policyRoutesBetweenSubnets && policyRoutes.some(({ action }) => action === 'drop'),
    'NotEnabled',
    "drop rules do not see traffic to the VPC's own subnets; set spec.policyRoutesBetweenSubnets if they should",
  );
  caveat(
    'SettingsEffective',
    spec.bfdPort?.enabled && !spec.enableBfd,
    'BfdDisabled',
    'spec.bfdPort: no effect until spec.enableBfd is true',
  );
}
