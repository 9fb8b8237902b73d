import { byAge, isOwnedByKind, ownerOf, type KubeObject, type NamespacedObject } from '@keelson/api';
import { Service } from '@keelson/api/core';
import { FIp, type EIp, type EIpOwner, type ExternalNetworkType } from '@keelson/api/network';

/** The EIp that an object asks for. */
export interface Binding {
  readonly eip: string;
  /** Set when the object makes that EIp for itself. */
  readonly ownNetwork?: ExternalNetworkType;
}

export interface Claim {
  readonly type: EIpOwner['type'];
  readonly claimant: NamespacedObject;
  readonly wantsOwn: boolean;
}

export const isSameOwner = (left: EIpOwner, right: EIpOwner): boolean =>
  left.type === right.type && left.ownerRef === right.ownerRef;

/** The FIp or Service that an EIp was made for. */
export function makerOf(eip: KubeObject): EIpOwner | undefined {
  const ownerRef = ownerOf(eip)?.name ?? '';
  if (isOwnedByKind(eip, FIp)) return { type: 'FIp', ownerRef };
  return isOwnedByKind(eip, Service) ? { type: 'ServiceLb', ownerRef } : undefined;
}

/** An FIp takes every port, and two routers cannot answer for one address. */
export function excludeEachOther(left: EIpOwner, right: EIpOwner): boolean {
  return left.type === 'FIp' || right.type === 'FIp' || (left.type === 'Snat' && right.type === 'Snat');
}

function canJoin(owners: readonly EIpOwner[], newcomer: EIpOwner): boolean {
  return !owners.some((owner) => isSameOwner(owner, newcomer) || excludeEachOther(owner, newcomer));
}

/**
 * Whoever still has rules on the address owns it, so ownership outlasts a lost status and ends only after the rules.
 * Then come the owners on record, a VPC's egress, and the rest by age.
 */
export function decideOwners(eip: EIp, withRules: readonly EIpOwner[], claims: readonly Claim[]): EIpOwner[] {
  const maker = makerOf(eip);
  const asOwner = ({ type, claimant }: Claim): EIpOwner => ({ type, ownerRef: claimant.metadata.name });
  const rank = (claim: Claim): number => {
    if (eip.status?.owners?.some((owner) => isSameOwner(owner, asOwner(claim)))) return 0;
    return claim.type === 'Snat' ? 1 : 2;
  };
  const eligible = claims.filter((claim) =>
    maker ? claim.wantsOwn && isSameOwner(maker, asOwner(claim)) : !claim.wantsOwn,
  );
  const queue = eligible.toSorted((left, right) => rank(left) - rank(right) || byAge(left.claimant, right.claimant));

  const owners = withRules.filter(
    (owner, position) => withRules.findIndex((other) => isSameOwner(other, owner)) === position,
  );
  for (const newcomer of queue.map(asOwner)) if (canJoin(owners, newcomer)) owners.push(newcomer);
  return owners.sort((left, right) => `${left.type} ${left.ownerRef}`.localeCompare(`${right.type} ${right.ownerRef}`));
}

export function ownershipType(owners: readonly EIpOwner[]): 'Released' | 'Shared' | 'Exclusive' {
  if (owners.length === 0) return 'Released';
  return owners.some(({ type }) => type === 'FIp') ? 'Exclusive' : 'Shared';
}
