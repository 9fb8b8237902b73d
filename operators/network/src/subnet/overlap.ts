import { isDeleting, keyOf, ownerId, ownerIdOf } from '@keelson/api';
import { Subnet } from '@keelson/api/network';
import type * as ip from '@keelson/ip';
import { allOf, failWith, invalid, watched, type Failure, type Reader, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { overlapSearch } from '../shared/cidr-index.ts';
import { describe } from '../shared/owners.ts';
import { allSubnets } from '../shared/sources.ts';

const vpcKey = ({ metadata, spec }: Subnet): string => keyOf({ namespace: metadata.namespace, name: spec.vpcRef });

const hasFailed = ({ metadata, status }: Subnet): boolean =>
  status?.phase === 'Failed' && status.observedGeneration === metadata.generation;

const existing = overlapSearch(allSubnets, ({ spec }) => spec.vpc);
const awaited = overlapSearch(watched(Subnet, {}), (subnet) =>
  subnet.status?.realName || hasFailed(subnet) || isDeleting(subnet) ? undefined : vpcKey(subnet),
);

export const overlapPool = (vpc: string): string => `networks ${vpc}`;

/**
 * Kube-OVN fails both subnets of an overlap, so the newcomer must never reach it. A network in force always wins.
 * Among Subnets that have none yet the older wins, and within one second the first to get here.
 */
export function withoutOverlap(
  reader: Reader,
  subnet: Subnet,
  vpc: string,
  cidrs: readonly ip.Cidr[],
  isNew: boolean,
): Step<unknown> {
  const self = ownerId(Subnet, subnet.metadata);
  const overlap = (rival: string, cidrBlock: string | undefined): Failure =>
    invalid(
      'CIDROverlap',
      `spec.cidrBlock: overlaps ${cidrBlock} of ${rival} in VPC ${subnet.spec.vpcRef}; choose another network`,
    );
  return pipe(
    allOf([existing(reader, vpc, cidrs), awaited(reader, vpcKey(subnet), isNew ? cidrs : [])]),
    TE.flatMap(([inForce, waiting]) => {
      const holder = inForce.find((other) => ownerIdOf(other) !== self);
      const elder = waiting.find(({ metadata }) => metadata.creationTimestamp < subnet.metadata.creationTimestamp);
      return failWith(
        holder
          ? overlap(describe(holder), holder.spec.cidrBlock)
          : elder && overlap(`Subnet ${elder.metadata.name}`, elder.spec.cidrBlock),
      );
    }),
  );
}
