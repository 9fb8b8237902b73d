import type * as ovn from '@keelson/api/kube-ovn';
import type { NATGateway, Subnet, VPC } from '@keelson/api/network';
import { allOf, type Reader, type Step } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { resolve, SUBNETS, VPCS, type Reference } from '../shared/references.ts';

/** What a gateway stands on. When either part leaves, the gateway's rules go, then its addresses, and then the gateway. */
export interface Footing {
  readonly vpc: Reference<VPC, ovn.Vpc>;
  readonly subnet: Reference<Subnet, ovn.Subnet>;
  readonly leaving: boolean;
}

export function footingOf(reader: Reader, { metadata: { namespace }, spec }: NATGateway): Step<Footing> {
  return pipe(
    allOf([resolve(reader, VPCS, namespace, spec.vpcRef), resolve(reader, SUBNETS, namespace, spec.subnetRef)]),
    TE.map(([vpc, subnet]) => ({ vpc, subnet, leaving: vpc.leaving || subnet.leaving })),
  );
}
