import { resourceRequirements } from '../core/pod-settings.ts';
import { labelMap, labelSelector } from '../core/selector.ts';
import { defineKind, type ObjectOf } from '../kind.ts';
import { nameAtMost } from '../rules.ts';
import * as s from '../schema/index.ts';
import * as shared from './shared.ts';

export const EVPNRouteReflector = defineKind({
  ...shared.GROUP_VERSION,
  kind: 'EVPNRouteReflector',
  plural: 'evpnroutereflectors',
  shortNames: ['evpnrr'],
  doc: "FRR pods that pass EVPN routes between edge routers of one AS. Tenants' packets never cross them. It is an administrator's object.",
  spec: s
    .object({
      asn: shared.asn.doc('The AS number, which the routers must share.'),
      replicaCount: s
        .int32({ minimum: 1, maximum: shared.MAX_REPLICAS })
        .optional()
        .doc('How many pods. It must equal the number of `ips`, which is its default.'),
      ips: s
        .array(shared.ipv4Address, { minItems: 1, maxItems: shared.MAX_REPLICAS, unique: true })
        .doc("Each pod's address in `subnet`, which is also its BGP router ID."),
      subnet: s.objectName().doc('The subnet of `eth0`: a Subnet in this namespace, or a Kube-OVN Subnet.'),
      nad: shared.nadRef.optional().doc('Unused, as in the upstream API.'),
      gateway: shared.ipv4AddressOrEmpty.optional().doc('Unused, as in the upstream API.'),
      multihopTTL: shared.multihopTTL
        .optional()
        .doc("Passed on to the routers' `resolvedEVPNPeers`. Sessions within one AS have no hop limit."),
      image: s
        .object({
          frr: shared.imageReference.optional().doc("FRR 10. Defaults to the chart's router image."),
          configWatcher: shared.imageReference
            .optional()
            .doc("Keelson's sidecar. Defaults to the chart's router image."),
        })
        .default({})
        .doc('The images of the containers.'),
      azEdgeRouterSelector: labelSelector
        .optional()
        .doc('The routers that peer with it, in any namespace. Absent selects none, and empty selects all.'),
      peerListenRanges: s
        .array(shared.ipv4Cidr, { maxItems: shared.MAX_PREFIXES })
        .optional()
        .doc('The networks that routers connect from: their management subnets. It accepts no other session.'),
      nodeSelector: labelMap().optional().doc('The nodes that may run the pods.'),
      imagePullSecrets: shared.imagePullSecrets.optional().doc('Secrets for pulling the images.'),
      resources: s
        .object({
          frr: resourceRequirements.optional().doc('For FRR.'),
          configWatcher: resourceRequirements.optional().doc('For the sidecar.'),
        })
        .default({})
        .doc('Requests and limits.'),
    })
    .rule('!has(self.replicaCount) || self.replicaCount == self.ips.size()', 'give one address for each replica', {
      fieldPath: '.ips',
    }),
  status: { readyReplicas: s.int32({ minimum: 0 }).optional().doc('How many pods are ready.') },
  columns: [
    { name: 'ASN', type: 'integer', jsonPath: '.spec.asn' },
    { name: 'Replicas', type: 'integer', jsonPath: '.status.readyReplicas' },
  ],
  rules: [nameAtMost(52, 'it names a StatefulSet'), shared.NAME_WITHOUT_DOTS],
  check: ({ spec }) =>
    shared.mistakes([
      [(spec.replicaCount ?? spec.ips.length) !== spec.ips.length, 'spec.ips', 'give one address for each replica'],
    ]),
});
export type EVPNRouteReflector = ObjectOf<typeof EVPNRouteReflector>;
