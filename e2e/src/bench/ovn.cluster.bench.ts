// What the operator adds to the start of a control plane, and how long traffic stops when an OVS pod restarts.
import { isReady, type Kind } from '@keelson/api';
import { Certificate } from '@keelson/api/cert-manager';
import { ConfigMap, Deployment, PersistentVolumeClaim, Pod, Secret, Service, StatefulSet } from '@keelson/api/core';
import { OVNCentral } from '@keelson/api/ovn';
import { manifestOf } from '@keelson/reconcile-kit';
import { eventually, waitFor } from '@keelson/testing';
import { createCaIssuer } from '@keelson/testing/cert-manager';
import { Cluster } from '../harness/cluster.ts';
import { Central, SMALLEST } from '../ovn/central.ts';
import { Fabric } from '../ovn/fabric.ts';
import { installOvn, type OvnInstallation } from '../ovn/install.ts';
import { medians, publish } from './report.ts';

const PATIENCE = { timeoutMs: 600_000 };
const CHILD_KINDS: readonly Kind[] = [Certificate, ConfigMap, Service, StatefulSet, Deployment];
const CHILDREN = { matchLabels: { 'app.kubernetes.io/name': 'ovncentral' } };

const cluster = new Cluster();
const { client } = cluster;

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The children as they would be in a file: without an owner, and with databases that may still be created. */
async function childrenAsManifests(namespace: string): Promise<object[]> {
  const lists = CHILD_KINDS.map(async (kind) =>
    (await client.list(kind, { namespace, labels: CHILDREN })).map(({ metadata: { name, labels }, ...content }) => {
      const body = { ...content, status: undefined, metadata: { name, namespace, labels } };
      const text = JSON.stringify(manifestOf({ kind, body }))
        .replaceAll(/"keelson\.dev\/(operator|owner)"/g, '"bench.keelson.local/$1"')
        .replaceAll('.created":"true"', '.created":"false"')
        .replaceAll(/\.cluster-id":"[^"]*"/g, '.cluster-id":""');
      return JSON.parse(text) as object;
    }),
  );
  return (await Promise.all(lists)).flat();
}

async function emptied(namespace: string): Promise<void> {
  for (const kind of [OVNCentral, ...CHILD_KINDS, Secret, Pod, PersistentVolumeClaim] as readonly Kind[]) {
    const scope = { namespace, labels: kind === OVNCentral ? undefined : CHILDREN };
    for (const { metadata } of await client.list(kind, scope)) await client.delete(kind, metadata);
    await eventually(async () => (await client.list(kind, scope)).length === 0, PATIENCE);
  }
}

async function startUp(namespace: string): Promise<Record<'operator' | 'direct', number>> {
  const metadata = { name: 'ovn', namespace };
  const spec = { tls: { issuerRef: { name: 'ca', kind: 'Issuer' } }, northd: SMALLEST.northd } as const;
  const operator = await seconds(async () => {
    await client.create(OVNCentral.draft({ metadata, spec }));
    await waitFor(client, OVNCentral, metadata, isReady, PATIENCE);
  });
  const manifests = await childrenAsManifests(namespace);
  await emptied(namespace);

  const direct = await seconds(async () => {
    await cluster.apply(manifests);
    for (const name of ['ovn-nb', 'ovn-sb'])
      await waitFor(client, StatefulSet, { name, namespace }, ({ status }) => status?.readyReplicas === 3, PATIENCE);
    await waitFor(
      client,
      Deployment,
      { name: 'ovn-northd', namespace },
      ({ status }) => status?.readyReplicas === 1,
      PATIENCE,
    );
  });
  await emptied(namespace);
  return { operator, direct };
}

async function restartGap(ovn: OvnInstallation): Promise<number> {
  const central = new Central(ovn, await cluster.createNamespace('ovn-bench'), 'ovn');
  await central.create(SMALLEST);
  const fabric = new Fabric(cluster, central);
  await fabric.create();
  const [here = '', there = ''] = fabric.nodes;
  const [from, to] = [await fabric.addPort('blue', here), await fabric.addPort('blue', there)];
  await fabric.reaches(from, to);
  const { gap } = await medians('OVS restart', async () => {
    const stream = await fabric.stream(from, to);
    await fabric.restart(there, 'ovs');
    return { gap: (await stream.stop()).longestGapMs / 1000 };
  });
  return gap;
}

try {
  const ovn = await installOvn(cluster);
  const namespace = await cluster.createNamespace('ovn-bench');
  await createCaIssuer(client, { name: 'ca', namespace });
  const { operator, direct } = await medians('start-up', () => startUp(namespace));
  const gap =
    cluster.provider === 'lab'
      ? [{ measure: 'Traffic gap when an OVS pod restarts (userspace)', value: await restartGap(ovn), unit: 's' }]
      : [];
  publish('ovn', [
    { measure: 'OVNCentral, from apply to Ready', value: operator, unit: 's' },
    { measure: 'Its children applied directly', value: direct, unit: 's' },
    { measure: 'The one against the other', value: operator / direct, unit: 'x', target: { atMost: 1.3 } },
    ...gap,
  ]);
} finally {
  await cluster.cleanUp();
}
