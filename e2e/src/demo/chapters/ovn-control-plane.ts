import { readFileSync } from 'node:fs';
import { conditionOf } from '@keelson/api';
import { ClusterIssuer } from '@keelson/api/cert-manager';
import { Secret } from '@keelson/api/core';
import { OVNCentral } from '@keelson/api/ovn';
import { CLUSTER_RESOURCE_NAMESPACE, createCaIssuer } from '@keelson/testing/cert-manager';
import type { Cluster } from '../../harness/cluster.ts';
import { Central } from '../../ovn/central.ts';
import { awaitReady } from '../await-ready.ts';
import type { Chapter } from '../chapter.ts';
import { command, confirm, quote, showKubectl } from '../narrator.ts';
import { certManagerNeighbour } from '../neighbours.ts';

const namespace = 'openstack';
const issuer = 'openstack-ovn-ca-issuer';

/** The OVNCentral of ovn-basic.yaml. */
export const demoCentral = (cluster: Cluster): Central =>
  new Central({ cluster, client: cluster.client }, namespace, 'ovn-basic');

/** The issuer is cluster-wide. The demo's namespace owns it, so that it goes however the demo ends. */
const createIssuer = async (cluster: Cluster): Promise<void> => {
  await createCaIssuer(cluster.client, { name: issuer });
  const uid = await cluster.kubectl('get', 'namespace', namespace, '--output=jsonpath={.metadata.uid}');
  const owned = { metadata: { ownerReferences: [{ apiVersion: 'v1', kind: 'Namespace', name: namespace, uid }] } };
  await cluster.client.patch(ClusterIssuer, { name: issuer }, owned);
  await cluster.client.patch(Secret, { name: issuer, namespace: CLUSTER_RESOURCE_NAMESPACE }, owned);
};

export const ovnControlPlane: Chapter = {
  title: 'An OVN control plane from one manifest',
  neighbours: [certManagerNeighbour],
  tell: async (cluster) => {
    command('helm install keelson-ovn deploy/charts/keelson-ovn');
    const release = await cluster.installChart('ovn');
    await showKubectl(cluster, 'get', 'pods', '-n', release.namespace);

    await cluster.renewNamespace(namespace);
    await createIssuer(cluster);
    const manifest = readFileSync(new URL('ovn-basic.yaml', import.meta.url), 'utf8');
    command('kubectl apply -f -');
    quote(manifest);
    await cluster.apply(manifest);

    const central = demoCentral(cluster);
    command(`kubectl wait ovncentral/${central.name} -n ${namespace} --for=condition=Ready`);
    await awaitReady(cluster.client, OVNCentral, central.target);
    await showKubectl(cluster, 'get', 'ovncentrals,pods', '-n', namespace);
    const members = [...(await central.pods('nb')), ...(await central.pods('sb'))];
    const ready = members.filter((pod) => conditionOf(pod, 'Ready')?.status === 'True');
    confirm(ready.length === 6, 'Two Raft databases run, with three members each.');
  },
};
