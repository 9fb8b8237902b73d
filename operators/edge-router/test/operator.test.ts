import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { conditionOf, wasActedOn } from '@keelson/api';
import { Pod, PodDisruptionBudget, StatefulSet } from '@keelson/api/core';
import {
  ATTACH_LABEL,
  AZEdgeRouter,
  EdgeReplica,
  EVPNPolicy,
  EVPNRouteReflector,
  VNI_LABEL,
} from '@keelson/api/edge-router';
import * as ovn from '@keelson/api/kube-ovn';
import { NETWORK_STATUS_ANNOTATION, NetworkAttachmentDefinition, NETWORKS_ANNOTATION } from '@keelson/api/multus';
import { Subnet, UnderlaySubnet, VPC } from '@keelson/api/network';
import {
  ControlPlane,
  eventually,
  installChart,
  runStandIn,
  upstreamManifests,
  waitFor,
  waitForGone,
  waitForReady,
  waitForReason,
} from '@keelson/testing';
import { upstreamTest } from '@keelson/testing/jest';
import { kubeOvn, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import { annotated } from './fixtures.ts';

let plane, client, operator, namespace, edge;

const OWN_ROUTE = { priority: 5000, match: 'tcp.dst == 25', action: 'drop' };
const at = (name) => ({ name, namespace });
const router = (holds) => waitFor(client, AZEdgeRouter, edge, (live) => wasActedOn(live) && holds(live.status));
const change = (spec) => client.patch(AZEdgeRouter, edge, { spec });
const reason = (expected, type?) => waitForReason(client, AZEdgeRouter, edge, expected, type);
const nativeVpc = (holds) => waitFor(client, ovn.Vpc, { name: 'native' }, ({ spec }) => holds(spec));
const nextHops = (hops) => nativeVpc(({ policyRoutes }) => policyRoutes?.[1]?.nextHopIP === hops);
const interfacesOf = ({ metadata }) =>
  JSON.parse(metadata.annotations[NETWORKS_ANNOTATION] ?? '[]')
    .map((nic) => nic.interface)
    .join();

async function setReady(name, status) {
  await waitFor(client, Pod, at(name));
  // The time is long past, so that the StatefulSet's minReadySeconds are over.
  const conditions = [{ type: 'Ready', status, lastTransitionTime: '2020-01-01T00:00:00Z' }];
  await client.patch(Pod, at(name), { status: { phase: 'Running', conditions } }, { subresource: 'status' });
}

/** Does the network operator's part by hand. */
async function createWrapper(name, metadata = {}) {
  await client.create(
    ovn.Vpc.draft({ metadata: { name: `real-${name}`, labels: { 'keelson.dev/operator': 'network' } }, spec: {} }),
  );
  await client.create(VPC.draft({ metadata: { ...at(name), ...metadata }, spec: {} }));
  await client.patch(VPC, at(name), { status: { realName: `real-${name}` } }, { subresource: 'status' });
}

beforeAll(async () => {
  plane = await ControlPlane.start({ controllers: ['statefulset'] });
  ({ client } = plane);
  await plane.installKinds([...kubeOvnKinds, VPC, Subnet, UnderlaySubnet]);
  runStandIn(plane, kubeOvn);
  operator = await (await installChart(plane, 'edge-router')).start();
  namespace = await plane.namespace('edge-frr');
  edge = at('edge');
  const labels = { [ATTACH_LABEL]: 'true', [VNI_LABEL]: '200' };
  await client.create(ovn.Vpc.draft({ metadata: { name: 'native', labels }, spec: { policyRoutes: [OWN_ROUTE] } }));
  await client.create(
    ovn.Subnet.draft({ metadata: { name: 'work' }, spec: { vpc: 'native', cidrBlock: '10.0.1.0/24' } }),
  );
});

afterAll(() => plane?.stop());

test('a router waits for its management subnet, then runs, and routes a native Vpc to its ready replicas', async () => {
  const spec = {
    asn: 65250,
    managementSubnet: 'management',
    dynamicTransitNICs: true,
    transitSubnet: { cidr: '172.31.0.0/28' },
    vpcs: { autoDiscovery: true },
    bfd: { internal: { enabled: true } },
  };
  await client.create(AZEdgeRouter.draft({ metadata: edge, spec }));
  await reason('ManagementSubnetUnavailable');
  await client.create(ovn.Subnet.draft({ metadata: { name: 'management' }, spec: { cidrBlock: '10.60.0.0/24' } }));
  await reason('PodsNotReady');
  for (const pod of ['edge-0', 'edge-1']) await setReady(pod, 'True');
  const ready = await waitForReady(client, AZEdgeRouter, edge);
  expect(conditionOf(ready, 'BFDReady').reason).toBe('NorthboundNotConfigured');
  expect(conditionOf(ready, 'ReplicasSchedulable').reason).toBe('NotEnoughNodes');
  expect((await client.get(PodDisruptionBudget, edge)).spec.maxUnavailable).toBe(1);

  await setReady('edge-0', 'False');
  await nextHops('172.31.0.3');
  await setReady('edge-0', 'True');
  expect((await nextHops('172.31.0.2,172.31.0.3')).spec).toMatchObject({
    policyRoutes: [OWN_ROUTE, {}, { priority: 1 }],
    bfdPort: { enabled: true },
  });
  await waitForReady(client, AZEdgeRouter, edge);
  expect(await operator.writesAtRest()).toEqual([]);
});

test('a VPC with a bad annotation is plugged into the running pods, and only it has the error', async () => {
  const { generation } = (await client.get(StatefulSet, edge)).metadata;
  await createWrapper('aaa', { annotations: annotated({ 'egress-enabled': 'no\nrouter bgp 1' }) });
  await waitFor(client, Pod, at('edge-1'), (pod) => interfacesOf(pod) === 'net3,net4');
  const { status } = await router(({ vpcRoutes }) => vpcRoutes.length === 2);
  expect(status.resolvedAZVPCs.map((vpc) => [vpc.transitNICIndex, vpc.externalVLANError])).toEqual([
    [4, expect.stringContaining('egress-enabled')],
    [3, undefined],
  ]);
  expect((await client.get(ovn.Vpc, { name: 'real-aaa' })).spec.bfdPort).toBeUndefined();
  await waitForReady(client, AZEdgeRouter, edge);
  expect((await client.get(StatefulSet, edge)).metadata.generation).toBe(generation);
});

test('an interface that Multus reports and the sidecar misses is taken out, and then asked for again', async () => {
  const pod = at('edge-1');
  const multusReports = (devices) => {
    const status = devices && JSON.stringify(devices.map((device) => ({ name: 'any', interface: device })));
    return client.patch(Pod, pod, { metadata: { annotations: { [NETWORK_STATUS_ANNOTATION]: status } } });
  };
  const sidecarReports = (status) => client.patch(EdgeReplica, pod, { status }, { subresource: 'status' });
  const { metadata } = await multusReports(['eth0', 'net3', 'net4']);
  await sidecarReports({ podUID: metadata.uid, vpcs: ['native'], missingInterfaces: ['net4'] });
  await waitFor(client, Pod, pod, (found) => interfacesOf(found) === 'net3');
  await multusReports(['eth0', 'net3']);
  await eventually(async () => expect(interfacesOf(await client.get(Pod, pod))).toBe('net3,net4'));
  expect((await reason('WaitingForReplicas')).message).toBe('waiting for edge-1 to serve aaa');
  await sidecarReports({ vpcs: ['native', 'aaa'], missingInterfaces: [] });
  await waitForReady(client, AZEdgeRouter, edge);
  await sidecarReports({ podUID: null });
  await multusReports(null);
});

test('a full pool is reported, and the block of a VPC that left is given again once its subnet is gone', async () => {
  await createWrapper('bbb');
  expect((await reason('TransitPoolExhausted')).message).toContain('bbb');
  await client.delete(VPC, at('aaa'));
  await waitForGone(client, NetworkAttachmentDefinition, at('edge-transit-aaa'));
  const { status } = await router(({ resolvedAZVPCs }) => resolvedAZVPCs[0].name === 'bbb');
  expect(status.resolvedAZVPCs[0].gatewayIP).toBe('172.31.0.9');
});

test('an invalid spec leaves the settings in force', async () => {
  await change({ asn: 0, bgpPeers: [{ ip: '192.0.2.1', asn: 1 }] });
  expect((await reason('InvalidSpec', 'ConfigValid')).message).toContain('spec.asn');
  expect((await client.get(AZEdgeRouter, edge)).status.routing).toMatchObject({ asn: 65250, bgpPeers: [] });
  await change({ asn: 65250, bgpPeers: null });
  await reason('Valid', 'ConfigValid');
  await expect(change({ vlanGateway: '192.0.2.1\nexit' })).rejects.toThrow('spec.vlanGateway');
});

test('of two policies the older wins, and without either the label is back', async () => {
  const targets = [{ azEdgeRouterRef: { name: 'edge', vpc: 'native' } }];
  const vni = (expected) => router(({ resolvedAZVPCs }) => resolvedAZVPCs.at(-1).vni === expected);
  for (const number of [1, 2]) {
    await client.create(
      EVPNPolicy.draft({ metadata: at(`policy-${number}`), spec: { vni: number, rd: `1:${number}`, targets } }),
    );
  }
  await waitForReady(client, EVPNPolicy, at('policy-1'));
  expect((await waitForReason(client, EVPNPolicy, at('policy-2'), 'Conflict')).message).toContain('policy-1');
  await client.delete(EVPNPolicy, at('policy-1'));
  await vni(2);
  await client.delete(EVPNPolicy, at('policy-2'));
  expect((await vni(200)).status.resolvedAZVPCs.at(-1).rd).toBeUndefined();
});

test('a reflector is a peer of the routers that it selects, and a new listen range restarts nothing', async () => {
  const spec = { asn: 65250, subnet: 'management', ips: ['10.60.0.10'], multihopTTL: 3, azEdgeRouterSelector: {} };
  const patch = (changes) => client.patch(EVPNRouteReflector, at('rr'), { spec: changes });
  await client.create(EVPNRouteReflector.draft({ metadata: at('rr'), spec }));
  await setReady('rr-0', 'True');
  await waitForReason(client, EVPNRouteReflector, at('rr'), 'NoListenRanges', 'RoutersAccepted');
  expect((await router((status) => status.resolvedEVPNPeers)).status.resolvedEVPNPeers).toEqual([
    { ip: '10.60.0.10', asn: 65250, multihopTTL: 3 },
  ]);
  await patch({ peerListenRanges: ['10.60.0.0/24'], azEdgeRouterSelector: null });
  await waitForReady(client, EVPNRouteReflector, at('rr'));
  await router((status) => !status.resolvedEVPNPeers);
  expect((await client.get(StatefulSet, at('rr'))).metadata.generation).toBe(1);
  await expect(patch({ replicaCount: 2 })).rejects.toThrow('one address for each replica');
});

test("0.1.0's sidecar reports in the status until its pod has gone; then a sidecar may write only an EdgeReplica", async () => {
  const sidecar = plane.clientFor(await plane.serviceAccountToken(namespace, 'edge-config-watcher'));
  const write = (kind, name, status) => sidecar.patch(kind, at(name), { status }, { subresource: 'status' });
  const uidOf = async (name) => (await client.get(Pod, at(name))).metadata.uid;
  const down = (replica) => ({
    replica,
    vrf: 'default',
    neighbor: '192.0.2.1',
    addressFamily: 'ipv4',
    state: 'Connect',
  });
  const earlier = { name: 'edge-0', uid: await uidOf('edge-0'), problems: ['FRR refused a line'] };
  await write(AZEdgeRouter, 'edge', { bgpSessions: [down('edge-0')], replicas: [earlier] });
  await write(EdgeReplica, 'edge-1', { podUID: await uidOf('edge-1'), bgpSessions: [down('edge-1')] });
  await reason('TaskFailed');
  expect((await router(({ neighborsDown }) => neighborsDown === 2)).status).toMatchObject({
    replicas: [earlier, { name: 'edge-1' }],
    bgpSessions: [down('edge-0'), down('edge-1')],
  });
  expect(await operator.metric('keelson_edge_router_bgp_neighbors_down')).toBe(2);

  await client.delete(Pod, at('edge-0'));
  const { metadata } = await waitFor(client, Pod, at('edge-0'), (pod) => pod.metadata.uid !== earlier.uid);
  await write(EdgeReplica, 'edge-0', { podUID: metadata.uid });
  await setReady('edge-0', 'True');
  await router(({ neighborsDown }) => neighborsDown === 1);
  await eventually(() => expect(write(AZEdgeRouter, 'edge', {})).rejects.toThrow('forbidden'));
  await expect(sidecar.patch(AZEdgeRouter, edge, { spec: { asn: 1 } })).rejects.toThrow('forbidden');
  await expect(sidecar.get(AZEdgeRouter, at('other'))).rejects.toThrow('forbidden');
  await expect(write(EdgeReplica, 'other-0', {})).rejects.toThrow('forbidden');
});

test('without hot-plug the interfaces are in the pod template', async () => {
  await change({ dynamicTransitNICs: false });
  const { spec } = await waitFor(client, StatefulSet, edge, (set) => interfacesOf(set.spec.template) === 'net3,net4');
  expect(spec.template.metadata.annotations['edge-transit-native.edge-frr.ovn.kubernetes.io/ip_pool']).toBe(
    '172.31.0.2,172.31.0.3',
  );
});

test('a deleted router takes its routes, BFD port and links with it', async () => {
  await client.delete(AZEdgeRouter, edge);
  await waitForGone(client, AZEdgeRouter, edge);
  expect((await client.get(ovn.Vpc, { name: 'native' })).spec).toEqual({
    policyRoutes: [OWN_ROUTE],
    bfdPort: { enabled: false },
  });
  await eventually(async () =>
    expect((await client.list(ovn.Subnet)).map(({ metadata }) => metadata.name)).toEqual(['management', 'work']),
  );
});

upstreamTest("the upstream project's manifests apply", async () => {
  await plane.namespace('network-admin');
  const manifests = upstreamManifests('kubermatic').filter(({ name }) => /^(azedge|evpn)/.test(name));
  expect(manifests).not.toEqual([]);
  for (const { text } of manifests) {
    const grouped = text.replaceAll(/apiVersion: (virtualization\S+\nkind: (AZEdge|EVPN))/g, 'apiVersion: routing.$1');
    expect(await plane.kubectl(['apply', '--dry-run=server', '--filename=-'], grouped)).toContain('created');
  }
});
