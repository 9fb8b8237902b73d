import { setTimeout as delay } from 'node:timers/promises';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { VPC } from '@keelson/api/network';
import type { ControlPlane } from '@keelson/testing';
import { quantile } from './report.ts';
import { TENANT } from './vpcs.ts';
import { revision } from './workload.ts';

const EDITS = 200;
const GAP_MS = 20;
let serial = 0;

/** The p99, in milliseconds, from sending an edit of a VPC to seeing its Kube-OVN Vpc change on a watch. */
export function editLatency(plane: ControlPlane, name: string): Promise<number> {
  return p99(plane, `${TENANT}-${name}`, (route) =>
    plane.client.patch(VPC, { name, namespace: TENANT }, { spec: { staticRoutes: [route] } }),
  );
}

/** The same for a write straight to a Vpc that no operator looks after. */
export async function bareLatency(plane: ControlPlane): Promise<number> {
  const { metadata } = await plane.client.apply(kubeOvn.Vpc.draft({ metadata: { name: 'bare' }, spec: {} }));
  const result = await p99(plane, metadata.name, (route) =>
    plane.client.patch(kubeOvn.Vpc, metadata, { spec: { staticRoutes: [route] } }),
  );
  await plane.client.delete(kubeOvn.Vpc, metadata);
  return result;
}

async function p99(plane: ControlPlane, child: string, write: (route: object) => Promise<unknown>): Promise<number> {
  const query = `watch=true&fieldSelector=metadata.name%3D${child}&resourceVersion=${await revision(plane)}`;
  const events = plane.client.transport.lines(
    { method: 'GET', path: `/apis/${kubeOvn.Vpc.apiVersion}/vpcs?${query}` },
    120_000,
  );
  const seen = async (text: string): Promise<number> => {
    for (let batch = await events.next(); !batch.done; batch = await events.next()) {
      if (batch.value.some((line) => line.includes(text))) return performance.now();
    }
    throw new Error('the watch ended');
  };
  const samples: number[] = [];
  // The first edit opens the watch, and is not counted.
  for (let edit = 0; edit <= EDITS; edit++) {
    const cidr = `10.${++serial >> 8}.${serial & 255}.0/24`;
    const sent = performance.now();
    const [arrived] = await Promise.all([seen(cidr), write({ cidr, nextHopIP: '192.168.0.1' })]);
    if (edit > 0) samples.push(arrived - sent);
    await delay(GAP_MS);
  }
  await events.return(undefined);
  return quantile(samples, 0.99);
}
