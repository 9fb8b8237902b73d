import { expect } from '@jest/globals';
import { isDeleting } from '@keelson/api';
import { Pod } from '@keelson/api/core';
import { waitUntil, type Cluster } from '../../src/harness/index.ts';
import { labNodes } from '../../src/lab/topology.ts';

const GATEWAY_LABEL = 'ovn.kubernetes.io/external-gw';
const [spare, ...carriers] = labNodes.map(({ name }) => name).reverse();

/** A kubelet can keep the interface of a deleted pod until its next collection of garbage. */
async function expectNoLeftovers(cluster: Cluster) {
  const pods = await cluster.client.list(Pod);
  const living = new Set(pods.filter((pod) => !isDeleting(pod)).map(({ metadata }) => metadata.name));
  const switches = pods.filter(
    ({ metadata, spec }) => metadata.labels?.app === 'ovs' && carriers.includes(spec.nodeName),
  );
  for (const { metadata } of switches) {
    const list = ['ovs-vsctl', '--bare', '--columns=external_ids', 'list', 'interface'];
    const ports = await cluster.exec(metadata.name, list, { namespace: metadata.namespace, container: 'openvswitch' });
    expect(ports.match(/(?<=pod_name=)\S+/g)?.filter((name) => !living.has(name)) ?? []).toEqual([]);
  }
  expect(switches).toHaveLength(carriers.length);
}

/**
 * The userspace datapath drops tunnelled packets for a moment whenever its node gets or loses an interface, whatever the
 * pod. So one node carries no stream, and takes the pods that start while they run.
 */
export async function setNodeAside(cluster: Cluster) {
  await cluster.kubectl('cordon', spare);
  await cluster.kubectl('label', 'node', spare, `${GATEWAY_LABEL}-`);
  return {
    takeNewPods: async () => {
      await cluster.kubectl('cordon', ...carriers);
      await cluster.kubectl('uncordon', spare);
      await waitUntil('no earlier pod has an interface', () => expectNoLeftovers(cluster));
    },
    giveBack: async () => {
      await cluster.kubectl('uncordon', spare, ...carriers);
      await cluster.kubectl('label', '--overwrite', 'node', spare, `${GATEWAY_LABEL}=true`);
    },
  };
}
