import type { DraftMeta } from '../meta.ts';
import * as s from '../schema/index.ts';
import type { TypeOf } from '../schema/schema.ts';
import { ATTACH_LABEL } from './labels.ts';
import { ipv4Address, ipv4Cidr } from './shared.ts';

export const vpcRoutes = s.object({
  namespace: s.dnsLabel().optional().doc("The VPC's namespace. Absent for a native Kube-OVN Vpc."),
  name: s.objectName().doc("The VPC's name."),
  policyRoutes: s
    .array(
      s.object({
        priority: s.int32({ minimum: 1, maximum: 999 }).doc("Kube-OVN's priority: higher wins."),
        match: s.string({ maxLength: 16384 }).doc('An OVN match expression.'),
        action: s.oneOf(['reroute', 'allow']).doc('What to do with the packet.'),
        nextHopIP: s
          .string({ maxLength: 4096, pattern: /^([0-9.]+(,[0-9.]+)*)?$/ })
          .doc('Next hops, separated by commas. Empty with `allow`.'),
      }),
    )
    .default([])
    .doc('Entries for the `policyRoutes` of the Kube-OVN Vpc.'),
  staticRoutes: s
    .array(
      s.object({
        policy: s.oneOf(['policyDst', 'policySrc']).doc('Which address of the packet `cidr` is compared with.'),
        cidr: ipv4Cidr.doc('The network.'),
        nextHopIP: ipv4Address.doc('The next hop.'),
      }),
    )
    .default([])
    .doc('Entries for the `staticRoutes` of the Kube-OVN Vpc.'),
  bfdPort: s
    .object({ ip: ipv4Address.doc('The address to give it, unless the VPC has a BFD port already.') })
    .optional()
    .doc('Present when the Vpc needs a BFD port.'),
});
export type VpcRoutes = TypeOf<typeof vpcRoutes>;

/** Whether a router of `routerNamespace` may route this VPC's traffic. */
export function consentsToRouter(vpc: { readonly metadata: DraftMeta }, routerNamespace: string): boolean {
  return vpc.metadata.namespace === routerNamespace || vpc.metadata.labels?.[ATTACH_LABEL] === 'true';
}
