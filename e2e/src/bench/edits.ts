import { setTimeout as delay } from 'node:timers/promises';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { VPC } from '@keelson/api/network';
import { eventually, type ControlPlane } from '@keelson/testing';
import { quantile } from './report.ts';
import { TENANT } from './vpcs.ts';
import { revision } from './workload.ts';

const IDLE_SAMPLES = 500;
/** Few enough to be over before the operator has caught up. */
const BUSY_SAMPLES = 200;
const GAP_MS = 20;
let serial = 0;

/** Writes a route, and gives the milliseconds until a watch shows it in a Kube-OVN Vpc. */
interface Stopwatch {
  time(): Promise<number>;
  close(): Promise<unknown>;
}

/** The p99 from sending an edit of a VPC to seeing its child change, while the operator has other work. */
export async function busyLatency(plane: ControlPlane, name: string): Promise<number> {
  const edit = await editOf(plane, name);
  const samples: number[] = [];
  while (samples.length < BUSY_SAMPLES) samples.push(await edit.time());
  await edit.close();
  return quantile(samples, 0.99);
}

/**
 * The same on an idle operator, beside a write straight to a Vpc that no operator looks after. The two take turns: the
 * slowest samples are those that meet the API server's garbage collector, and both must have the same chance of that.
 */
export async function idleLatency(
  plane: ControlPlane,
  name: string,
): Promise<Record<'editMs' | 'bareMs' | 'medianEditMs' | 'medianBareMs', number>> {
  const { client } = plane;
  const { metadata } = await client.apply(kubeOvn.Vpc.draft({ metadata: { name: 'bare' }, spec: {} }));
  const bare = await stopwatch(plane, metadata.name, (spec) => client.patch(kubeOvn.Vpc, metadata, { spec }));
  const edit = await editOf(plane, name);
  const statusIsWritten = async (): Promise<boolean> => {
    const vpc = await client.get(VPC, { name, namespace: TENANT });
    return vpc?.status?.observedGeneration === vpc?.metadata.generation;
  };
  const [edits, bares]: [number[], number[]] = [[], []];
  while (edits.length < IDLE_SAMPLES) {
    edits.push(await edit.time());
    // The operator's last write must not slow the baseline.
    await eventually(statusIsWritten);
    bares.push(await bare.time());
  }
  await Promise.all([edit.close(), bare.close()]);
  return {
    editMs: quantile(edits, 0.99),
    bareMs: quantile(bares, 0.99),
    medianEditMs: quantile(edits, 0.5),
    medianBareMs: quantile(bares, 0.5),
  };
}

function editOf(plane: ControlPlane, name: string): Promise<Stopwatch> {
  return stopwatch(plane, `${TENANT}-${name}`, (spec) =>
    plane.client.patch(VPC, { name, namespace: TENANT }, { spec }),
  );
}

async function stopwatch(
  plane: ControlPlane,
  child: string,
  write: (spec: object) => Promise<unknown>,
): Promise<Stopwatch> {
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
  const time = async (): Promise<number> => {
    const cidr = `10.${(++serial >> 8) & 255}.${serial & 255}.0/24`;
    const sent = performance.now();
    const [arrived] = await Promise.all([seen(cidr), write({ staticRoutes: [{ cidr, nextHopIP: '192.168.0.1' }] })]);
    await delay(GAP_MS);
    return arrived - sent;
  };
  // The first write opens the watch, and is not counted.
  await time();
  return { time, close: () => events.return(undefined) };
}
