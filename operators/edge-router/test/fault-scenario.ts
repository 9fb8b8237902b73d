import { AZEdgeRouter } from '@keelson/api/edge-router';
import * as ovn from '@keelson/api/kube-ovn';
import { runStandIn, waitFor, waitForGone } from '@keelson/testing';
import type { FaultScenario } from '@keelson/testing/faults';
import { kubeOvn, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import { operator } from '../src/operator.ts';

const hasRoutes = ({ spec }) => spec.policyRoutes?.length > 0;
const waitsForPods = ({ status }) => status?.conditions?.some(({ reason }) => reason === 'PodsNotReady');

export const scenario: FaultScenario = {
  operator,
  specimen: (metadata) => AZEdgeRouter.draft({ metadata, spec: { transitSubnet: { cidr: '172.30.0.0/24' } } }),
  prepare: async (plane) => {
    await plane.installKinds(kubeOvnKinds);
    runStandIn(plane, kubeOvn);
    await plane.client.create(ovn.Vpc.draft({ metadata: { name: 'tenant' }, spec: {} }));
    await plane.client.create(
      ovn.Subnet.draft({ metadata: { name: 'work' }, spec: { vpc: 'tenant', cidrBlock: '10.0.0.0/24' } }),
    );
  },
  create: async ({ client }, namespace, patience) => {
    const metadata = { name: 'edge', namespace };
    const spec = { transitSubnet: { cidr: '172.31.0.0/24' }, vpcs: { list: [{ name: 'tenant' }] } };
    await client.create(AZEdgeRouter.draft({ metadata, spec }));
    await waitFor(client, AZEdgeRouter, metadata, waitsForPods, patience);
    await waitFor(client, ovn.Vpc, { name: 'tenant' }, hasRoutes, patience);
  },
  remove: async ({ client }, namespace, patience) => {
    await client.delete(AZEdgeRouter, { name: 'edge', namespace });
    await waitForGone(client, AZEdgeRouter, { name: 'edge', namespace }, patience);
    await waitFor(client, ovn.Vpc, { name: 'tenant' }, (vpc) => !hasRoutes(vpc), patience);
  },
};
