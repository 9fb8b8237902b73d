import { beforeAll, expect, test } from '@jest/globals';
import { Node } from '@keelson/api/core';
import { L2VNI, L3VNI, RouterNodeConfigurationStatus as Status, Underlay } from '@keelson/api/node-status';
import { eventually, waitFor, waitForGone, waitForReady } from '@keelson/testing';
import { labTest, useCluster } from '../src/harness/index.ts';

const cluster = useCluster();
const { client } = cluster;
const patiently = { timeoutMs: 300_000 };
const namespace = 'keelson-node-status';
const at = (name) => ({ name, namespace });
const apply = (kind, name, spec) => client.apply(kind.draft({ metadata: at(name), spec }));
const ready = (kind, name) => waitForReady(client, kind, at(name), patiently);

const NODES = ['node1', 'node2', 'node3'];
const fabricAddress = (node) => `192.168.77.${node.slice(-1)}`;
const onNode = (node, script) => cluster.lab.run(node, ['sh', '-ec', script]);
const podOn = async (node) => {
  const filters = ['--selector=app.kubernetes.io/component=router', `--field-selector=spec.nodeName=${node}`];
  return (await cluster.kubectl('get', 'pods', `--namespace=${namespace}`, ...filters, '--output=name')).trim();
};
const pingAcross = async () =>
  cluster.exec(await podOn('node1'), ['ping', '-c', '1', '-W', '2', '10.77.0.2'], { namespace, container: 'agent' });

beforeAll(() => cluster.installChart('node-status', { images: ['node-router'], values: { replicas: 1 } }));

test('every node gets a status that is Ready', async () => {
  const names = (await client.list(Node))
    .filter(({ status }) => status.nodeInfo.kubeletVersion)
    .map(({ metadata }) => metadata.name);
  expect(names.length).toBeGreaterThanOrEqual(cluster.provider === 'lab' ? 3 : 1);
  for (const name of names) await ready(Status, name);
  const table = await cluster.kubectl('get', 'routernodeconfigurationstatus', `--namespace=${namespace}`, ...names);
  expect(table.match(/ True +False /g)).toHaveLength(names.length);
});

test('deleting a Node removes its status', async () => {
  const name = 'node-status-visitor';
  await client.apply(Node.draft({ metadata: { name }, spec: { unschedulable: true } }));
  try {
    expect((await waitFor(client, Status, at(name), undefined, patiently)).metadata.ownerReferences).toMatchObject([
      { name },
    ]);
  } finally {
    await client.delete(Node, { name });
  }
  await waitForGone(client, Status, at(name), patiently);
});

labTest('routers in pods carry an L2VNI between nodes', async () => {
  for (const node of NODES) {
    cluster.defer(() =>
      onNode(node, 'ip link delete fabric0 || true; ip netns delete perouter || true; rm -rf /run/keelson-router'),
    );
    // A device of the suite's own on the spare network, since other suites use eth1 itself.
    await onNode(
      node,
      `ip link set eth1 up; ip link add fabric0 link eth1 type macvlan; ip address add ${fabricAddress(node)}/24 dev fabric0`,
    );
    const others = NODES.filter((other) => other !== node);
    await apply(Underlay, node, {
      nodeSelector: { matchLabels: { 'kubernetes.io/hostname': node } },
      asn: 64514,
      interfaces: [{ type: 'NetworkDevice', networkDevice: { interfaceName: 'fabric0' } }],
      neighbors: others.map((other) => ({ type: 'internal', address: fabricAddress(other), connectTimeSeconds: 3 })),
      tunnelEndpoint: { cidrs: ['100.65.0.0/24'] },
    });
  }
  const nodeSelector = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: NODES }] };
  await apply(L2VNI, 'segment', {
    nodeSelector,
    vni: 77,
    hostmaster: { type: 'linux-bridge', linuxBridge: { autoCreate: true } },
  });
  await ready(L2VNI, 'segment');
  for (const node of NODES) await onNode(node, `ip address add 10.77.0.${node.slice(-1)}/24 dev br-hs-77`);
  await eventually(pingAcross, patiently);
});

labTest(
  'an L3VNI is applied where the kernel has VRFs, and reported as OverlayAttachmentFailed where it has none',
  async () => {
    const hasVrfs = (
      await onNode('node1', 'unshare --net ip link add probe type vrf table 1 && echo yes || true')
    ).includes('yes');
    await apply(L3VNI, 'red', { vrf: 'red', vni: 100 });
    const mentionsRed = ({ status }) =>
      [...(status.appliedResources ?? []), ...(status.failedResources ?? [])].some(({ name }) => name === 'red');
    const failure = {
      kind: 'L3VNI',
      name: 'red',
      reason: 'OverlayAttachmentFailed',
      message: expect.stringContaining('load the vrf module'),
    };
    for (const node of NODES) {
      const { status } = await waitFor(client, Status, at(node), mentionsRed, patiently);
      expect(status.failedResources ?? []).toMatchObject(hasVrfs ? [] : [failure]);
      expect(status.appliedResources.map(({ name }) => name)).toContain('segment');
    }
    await client.delete(L3VNI, at('red'));
    for (const node of NODES) await ready(Status, node);
  },
);

labTest('an idle agent needs less than 100 MiB', async () => {
  const status = await cluster.exec(await podOn('node1'), ['cat', '/proc/1/status'], { namespace, container: 'agent' });
  const mebibytes = Number(/VmRSS:\s+(\d+)/.exec(status)[1]) / 1024;
  process.stderr.write(`  The agent's resident memory is ${mebibytes.toFixed(0)} MiB.\n`);
  expect(mebibytes).toBeLessThan(100);
});

labTest("a new pod takes over its node's router, and a deleted Underlay gives the device back", async () => {
  const tunnel = () => onNode('node2', 'ip -n perouter -oneline link show vni77 | cut -d: -f1');
  const before = await tunnel();
  await cluster.kubectl('delete', await podOn('node2'), `--namespace=${namespace}`);
  await eventually(
    async () => cluster.waitFor(await podOn('node2'), 'Ready', { namespace, timeoutMs: 5000 }),
    patiently,
  );
  await eventually(pingAcross, patiently);
  expect(await tunnel()).toBe(before);

  await client.delete(L2VNI, at('segment'));
  for (const node of NODES) await client.delete(Underlay, at(node));
  for (const node of NODES) {
    await eventually(
      async () => expect(await onNode(node, 'ip -brief address show fabric0')).toContain(fabricAddress(node)),
      patiently,
    );
    expect(await onNode(node, 'ip -brief link')).not.toMatch(/-77/);
  }
});
