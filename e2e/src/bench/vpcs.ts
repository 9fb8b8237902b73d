import { conditionOf, type KubeObject } from '@keelson/api';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { VPC } from '@keelson/api/network';
import { installChart, type ControlPlane, type InstalledChart } from '@keelson/testing';
import { kubeOvnKinds } from '@keelson/testing/kube-ovn';
import { inParallel, names, timeToConverge, type Convergence } from './workload.ts';

export const TENANT = 'tenant';

/** The network chart and `count` VPCs, with Kube-OVN's CRDs and no Kube-OVN. Nothing runs but etcd and the API server. */
export async function seedVpcs(plane: ControlPlane, count: number): Promise<InstalledChart> {
  const chart = await installChart(plane, 'network', { webhooks: false });
  await plane.installKinds(kubeOvnKinds);
  await plane.kubectl(['create', 'namespace', TENANT]);
  await inParallel(names(count), (name) =>
    plane.client.create(VPC.draft({ metadata: { name, namespace: TENANT }, spec: {} })),
  );
  return chart;
}

export function timeVpcs(plane: ControlPlane, count: number, start: () => unknown): Promise<Convergence> {
  const finished = (object: KubeObject): boolean =>
    object.kind !== VPC.kind || conditionOf(object as VPC, 'Ready') !== undefined;
  return timeToConverge(
    plane,
    [VPC, kubeOvn.Vpc],
    start,
    (objects) => objects.length === 2 * count && objects.every(finished),
  );
}
