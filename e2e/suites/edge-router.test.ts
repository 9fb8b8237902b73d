import { expect, test } from '@jest/globals';
import { conditionOf } from '@keelson/api';
import { Pod } from '@keelson/api/core';
import { AZEdgeRouter } from '@keelson/api/edge-router';
import { waitFor, waitForReady } from '@keelson/testing';
import { useCluster } from '../src/harness/index.ts';

const cluster = useCluster();
const patience = { timeoutMs: 300_000 };

// Without VPCs, a router needs neither VRFs nor Multus, so its real pods run on any cluster.
test('the chart installs, and two routers in real pods peer and report it', async () => {
  await cluster.installChart('edge-router', { values: { replicas: 1 } });
  const namespace = await cluster.createNamespace('edge');
  const [left, right] = ['left', 'right'].map((name) => ({ name, namespace }));
  const addresses = [];
  for (const metadata of [left, right]) {
    await cluster.client.create(AZEdgeRouter.draft({ metadata, spec: { replicaCount: 1, asn: 65000 } }));
  }
  for (const metadata of [left, right]) {
    await waitForReady(cluster.client, AZEdgeRouter, metadata, patience);
    addresses.push((await cluster.client.get(Pod, { name: `${metadata.name}-0`, namespace })).status.podIP);
  }

  await cluster.client.patch(AZEdgeRouter, left, { spec: { evpnPeers: [{ ip: addresses[1], asn: 65000 }] } });
  await cluster.client.patch(AZEdgeRouter, right, { spec: { evpnPeers: [{ ip: addresses[0], asn: 65000 }] } });
  const isUp = ({ status }) => status.bgpSessions?.[0]?.state === 'Established';
  const router = await waitFor(cluster.client, AZEdgeRouter, left, isUp, patience);
  expect(router.status.bgpSessions).toMatchObject([
    { replica: 'left-0', neighbor: addresses[1], hostname: 'right-0', addressFamily: 'evpn' },
  ]);
  expect(conditionOf(router, 'ReplicaRedundancy').reason).toBe('SingleReplica');
});
