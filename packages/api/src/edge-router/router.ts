import { defineKind, type ObjectOf } from '../kind.ts';
import { nameAtMost } from '../rules.ts';
import { checkRouter } from './router-checks.ts';
import { routerSpec } from './router-spec.ts';
import { routerStatus } from './router-status.ts';
import { GROUP_VERSION, NAME_WITHOUT_DOTS } from './shared.ts';

export const AZEdgeRouter = defineKind({
  ...GROUP_VERSION,
  kind: 'AZEdgeRouter',
  plural: 'azedgerouters',
  shortNames: ['azer'],
  doc: 'FRR routers that connect the VPCs of one zone to the physical network, each VPC in a VRF of its own.',
  spec: routerSpec.default({}),
  status: routerStatus,
  columns: [
    { name: 'Mode', type: 'string', jsonPath: '.spec.ovnTransitMode' },
    { name: 'Zone', type: 'string', jsonPath: '.spec.zone' },
    { name: 'Replicas', type: 'integer', jsonPath: '.status.readyReplicas' },
    { name: 'VPCs', type: 'integer', jsonPath: '.status.vpcCount' },
  ],
  rules: [nameAtMost(52, 'it names a StatefulSet'), NAME_WITHOUT_DOTS],
  check: ({ metadata, spec }) => checkRouter(metadata, spec),
});
export type AZEdgeRouter = ObjectOf<typeof AZEdgeRouter>;
export type RouterStatus = NonNullable<AZEdgeRouter['status']>;
