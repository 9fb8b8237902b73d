import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  ConfigMap,
  CronJob,
  DaemonSet,
  Deployment,
  Job,
  Namespace,
  Node,
  Pod,
  Secret,
  StatefulSet,
} from '@keelson/api/core';
import { OVNCentral, OVNChassis, OVNRestore } from '@keelson/api/ovn';
import { digest, secretData, type Client } from '@keelson/reconcile-kit';
import {
  ControlPlane,
  eventually,
  installChart,
  runStandIn,
  waitFor,
  waitForGone,
  waitForReady,
  waitForReason,
  type RunningOperator,
} from '@keelson/testing';
import { certManager, certManagerKinds, createCaIssuer, renewCertificate } from '@keelson/testing/cert-manager';
import { bringUp, centralDraft, finishJob, runPod, STATUS } from './workloads.ts';

let home: ControlPlane, edge: ControlPlane, client: Client, operator: RunningOperator;
const namespace = 'openstack';
const CLAIM = 'ovn.openstack.c5c3.io/chassis';

beforeAll(async () => {
  [home, edge] = await Promise.all([ControlPlane.start(), ControlPlane.start()]);
  client = home.client;
  const chart = await installChart(home, 'ovn', {
    webhooks: false,
    values: { global: { imagePullSecrets: ['registry'] } },
  });
  for (const plane of [home, edge]) {
    await plane.installKinds(certManagerKinds);
    await plane.namespace(namespace);
    await createCaIssuer(plane.client, { name: 'ovn-ca' });
    runStandIn(plane, certManager);
  }
  operator = await chart.start();
});
afterAll(() => home.stop().finally(() => edge.stop()));

const at = (name: string) => ({ name, namespace });
const create = (name: string, spec: object = {}) =>
  client.create(
    OVNChassis.draft({
      metadata: at(name),
      spec: { centralRef: { name: 'ovn' }, nodeSelector: { role: 'compute' }, ...spec },
    }),
  );
const reason = (name: string, type: string, expected: string) =>
  waitForReason(client, OVNChassis, at(name), expected, type);
const addNode = (name: string, labels: Record<string, string>, annotations = {}, on = client) =>
  on.create(Node.draft({ metadata: { name, labels, annotations } }));
const label = (name: string, labels: object) => client.patch(Node, { name }, { metadata: { labels } });
const entry = async (node: string, name = 'main') =>
  (await client.get(OVNChassis, at(name)))?.status?.nodes?.find((item) => item.name === node);
const claimOn = async (name: string) => (await client.get(Node, { name }))?.metadata.labels?.[CLAIM];
const job = (task: string, node: string, name = 'main') => at(`${name}-${task}-${digest(node, 8)}`);
const generations = async () =>
  (await client.list(DaemonSet, { namespace }))
    .filter(({ metadata }) => metadata.name.startsWith('main-'))
    .map(({ metadata }) => metadata.generation);
const remoteOf = async (name: string, on = client) =>
  (await on.get(DaemonSet, at(`${name}-ovn-controller`)))?.spec?.template.spec?.containers[0]?.env?.find(
    (item) => item.name === 'OVN_REMOTE',
  )?.value;

describe('on one cluster', () => {
  let before: unknown;

  test('waits for its central and for nodes, then attaches them to the relay', async () => {
    await create('main', {
      gateway: { nodeSelector: { gateway: 'yes' } },
      bridgeMappings: [{ physicalNetwork: 'physnet1', bridge: 'br-ex' }],
    });
    await reason('main', 'CentralReady', 'CentralNotFound');
    await client.create(centralDraft(at('ovn'), { relay: { replicas: 1 }, backup: { suspend: true } }));
    await reason('main', 'CentralReady', 'CentralNotReady');
    const { status } = await bringUp(client, at('ovn'));
    await reason('main', 'NodesReady', 'NoMatchingNodes');
    await eventually(async () => expect(await remoteOf('main')).toBe(status?.relayAddress));

    await addNode('a', { role: 'compute', gateway: 'yes' });
    await addNode('b', { role: 'compute' });
    await eventually(async () =>
      expect(await entry('b')).toMatchObject({ gateway: false, systemID: expect.stringMatching(/^[-0-9a-f]{36}$/) }),
    );
    for (const component of ['ovs', 'ovn-controller']) {
      const set = await waitFor(client, DaemonSet, at(`main-${component}`));
      const counts = {
        desiredNumberScheduled: 2,
        numberReady: 2,
        updatedNumberScheduled: 2,
        observedGeneration: set.metadata.generation,
      };
      await client.patch(DaemonSet, set.metadata, { status: counts }, STATUS);
      for (const node of ['a', 'b'])
        await runPod(client, set, `${component}-${node}`, { conditions: [{ type: 'Ready', status: 'True' }] }, node);
    }
    expect((await waitForReady(client, OVNChassis, at('main'))).status).toMatchObject({
      numberReady: 2,
      installedImage: status?.installedImage,
    });
    const { data } = await waitFor(client, ConfigMap, at('main-nodes'));
    expect(data?.a).toContain('ovn-cms-options=enable-chassis-as-gw\n');
    expect(data?.b).toContain('ovn-bridge-mappings=physnet1:br-ex\novn-cms-options=\n');
    expect(await operator.writesAtRest()).toEqual([]);
    before = await generations();
  });

  test("every pod of the central and the chassis names the chart's pull secret", async () => {
    const templates = [
      ...(
        await Promise.all([StatefulSet, Deployment, DaemonSet].map((kind) => client.list(kind, { namespace })))
      ).flat(),
      ...(await client.list(CronJob, { namespace })).map(({ spec }) => spec.jobTemplate),
    ].map(({ spec }) => spec.template.spec.imagePullSecrets);
    // Two databases, northd, the relay, two DaemonSets and the backup.
    expect(templates).toEqual(Array.from({ length: 7 }, () => [{ name: 'registry' }]));
  });

  test('a node that loses its gateway label gets its settings, then is evacuated; a failed Job is reported', async () => {
    await label('a', { gateway: null });
    await reason('main', 'MaintenanceReady', 'MaintenanceRunning');
    expect((await client.list(Job, { namespace })).map(({ metadata }) => metadata.name)).toEqual([
      job('apply', 'a').name,
    ]);
    await finishJob(client, job('apply', 'a'));
    await finishJob(client, job('evacuate', 'a'), 'Failed');
    expect((await reason('main', 'MaintenanceReady', 'MaintenanceJobFailed')).message).toContain('for node a failed');
    await client.delete(Job, job('evacuate', 'a'));
    await finishJob(client, job('evacuate', 'a'));
    await reason('main', 'MaintenanceReady', 'MaintenanceIdle');
    expect(await entry('a')).toMatchObject({ gateway: false, gatewayEvacuated: true });
  });

  test('skips and reports a node of Kube-OVN, and one that another OVNChassis holds', async () => {
    await addNode('c', { role: 'compute' }, { 'ovn.kubernetes.io/chassis': 'theirs' });
    expect((await reason('main', 'NodesReady', 'NodeManagedByKubeOVN')).message).toContain('skipping c');
    expect(await claimOn('c')).toBeUndefined();
    await client.delete(Node, { name: 'c' });

    await label('b', { second: 'yes' });
    await create('rival', { nodeSelector: { second: 'yes' } });
    expect((await reason('rival', 'NodesReady', 'NodeConflict')).message).toContain(`b (${CLAIM}=openstack_main)`);
    await waitForReady(client, OVNChassis, at('main'));
    expect(await operator.writesAtRest()).toEqual([]);
  });

  test('a node that leaves loses its chassis once its controller has stopped, and only then goes to the other', async () => {
    const { systemID } = (await entry('b')) ?? {};
    await label('b', { role: null });
    await reason('main', 'MaintenanceReady', 'MaintenanceDeferred');
    await client.delete(Pod, at('ovn-controller-b'), { gracePeriodSeconds: 0 });
    await waitFor(client, Job, job('chassis-del', 'b'));
    expect(await entry('b')).toMatchObject({ leaving: true });
    expect(await entry('b', 'rival')).toBeUndefined();
    await finishJob(client, job('chassis-del', 'b'));
    await eventually(async () =>
      expect([await entry('b'), (await entry('b', 'rival'))?.systemID]).toEqual([undefined, systemID]),
    );
  });

  test('none of that changed a pod template', async () => {
    expect(await generations()).toEqual(before);
  });

  test('a deletion removes the chassis rows first, unless the central has gone', async () => {
    await client.delete(OVNChassis, at('rival'));
    await finishJob(client, job('chassis-del', 'b', 'rival'));
    await waitForGone(client, OVNChassis, at('rival'));
    await client.delete(OVNCentral, at('ovn'));
    await client.delete(OVNChassis, at('main'));
    await waitForGone(client, OVNChassis, at('main'));
    expect([await claimOn('a'), await claimOn('b')]).toEqual([undefined, undefined]);
  });

  test('a deleted namespace leaves no claim on a node', async () => {
    const doomed = { name: 'ovn', namespace: await home.namespace('doomed') };
    await client.create(centralDraft(doomed, { backup: { suspend: true } }));
    await bringUp(client, doomed);
    // A namespace loses its pods first, so the central outlasts the chassis while this one stays.
    const slow = { ...doomed, finalizers: ['example.com/slow'] };
    await client.create(Pod.draft({ metadata: slow, spec: { containers: [{ name: 'c', image: 'i' }] } }));
    await addNode('d', { role: 'doomed' });
    const spec = { centralRef: { name: 'ovn' }, nodeSelector: { role: 'doomed' } };
    await client.create(OVNChassis.draft({ metadata: doomed, spec }));
    await eventually(async () => expect(await claimOn('d')).toBe('doomed_ovn'));

    await client.delete(Namespace, { name: doomed.namespace });
    await waitFor(client, Pod, doomed, ({ metadata }) => metadata.deletionTimestamp !== undefined);
    await client.delete(OVNChassis, doomed);
    await waitForGone(client, OVNChassis, doomed);
    expect(await claimOn('d')).toBeUndefined();
  });
});

describe('across clusters', () => {
  const targetClusterRef = { name: 'edge' };

  test('a central waits for its cluster, then has its children there and its status and finalizer here', async () => {
    await client.create(centralDraft(at('far'), { targetClusterRef, relay: { replicas: 1 } }));
    await waitForReason(client, OVNCentral, at('far'), 'TargetClusterUnavailable', 'TLSReady');
    await client.apply(Namespace.draft({ metadata: { name: 'c5c3-clusters' } }));
    await client.create(
      Secret.draft({
        metadata: {
          name: 'edge',
          namespace: 'c5c3-clusters',
          labels: { 'sigs.k8s.io/multicluster-runtime-kubeconfig': 'true' },
        },
        data: secretData({ kubeconfig: readFileSync(edge.kubeconfig, 'utf8') }),
      }),
    );
    const { metadata } = await bringUp(client, at('far'), edge.client);
    expect(metadata.finalizers).toEqual(['openstack.c5c3.io/remote-children']);
    expect(await client.get(StatefulSet, at('far-nb'))).toBeUndefined();
    const set = await waitFor(edge.client, StatefulSet, at('far-nb'));
    expect(set.metadata.ownerReferences).toBeUndefined();
    expect(set.metadata.labels).toMatchObject({
      'openstack.c5c3.io/owner-kind': 'OVNCentral',
      'openstack.c5c3.io/owner-name': 'far',
    });
  });

  test('a chassis on another cluster needs node ports, prefers a published relay, and follows the client Secret', async () => {
    await create('near', { centralRef: { name: 'far' } });
    await reason('near', 'CentralReady', 'CentralNotExternallyReachable');
    for (const id of ['nb', 'sb'])
      await runPod(edge.client, await waitFor(edge.client, StatefulSet, at(`far-${id}`)), `far-${id}-0`, {
        hostIP: '192.0.2.1',
      });
    const published = { externallyReachable: true };
    await client.patch(OVNCentral, at('far'), { spec: { northbound: published, southbound: published } });
    await eventually(async () => expect(await remoteOf('near')).toBe('ssl:192.0.2.1:30651'));
    await client.patch(OVNCentral, at('far'), { spec: { relay: published } });
    await runPod(edge.client, await waitFor(edge.client, Deployment, at('far-sb-relay')), 'relay', {
      hostIP: '192.0.2.2',
    });
    await eventually(async () => expect(await remoteOf('near')).toBe('ssl:192.0.2.2:30661'));

    const first = (await waitFor(edge.client, Secret, at('far-client'))).data;
    expect((await client.get(Secret, at('near-ovn-client')))?.data).toEqual(first);
    await renewCertificate(edge.client, at('far-client'));
    const { data } = await waitFor(
      edge.client,
      Secret,
      at('far-client'),
      (secret) => secret.data?.['tls.key'] !== first?.['tls.key'],
    );
    await eventually(async () => expect((await client.get(Secret, at('near-ovn-client')))?.data).toEqual(data));
  });

  test('a chassis and a restore on the central’s cluster run there', async () => {
    await addNode('e', { role: 'compute' }, {}, edge.client);
    await create('beside', { centralRef: { name: 'far' }, targetClusterRef });
    await eventually(async () =>
      expect(await remoteOf('beside', edge.client)).toBe(
        (await client.get(OVNCentral, at('far')))?.status?.relayAddress,
      ),
    );
    await eventually(async () => expect(await entry('e', 'beside')).toBeDefined());

    await client.create(OVNRestore.draft({ metadata: at('back'), spec: { centralRef: { name: 'far' } } }));
    await finishJob(edge.client, at('back-restore'));
    await waitForReady(client, OVNRestore, at('back'));
  });

  test('deletion sweeps the other cluster', async () => {
    for (const [kind, name] of [
      [OVNCentral, 'far'],
      [OVNChassis, 'beside'],
      [OVNRestore, 'back'],
    ] as const) {
      await client.delete(kind, at(name));
      await waitForGone(client, kind, at(name));
    }
    const kinds = 'statefulsets,daemonsets,deployments,cronjobs,jobs,services,pdb,pvc,configmaps,secrets,certificates';
    expect(await edge.kubectl(['get', kinds, `--namespace=${namespace}`, '--output=name'])).toBe('');
  });
});
