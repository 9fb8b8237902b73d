import { Client, kubeconfigFile, Transport } from '@keelson/reconcile-kit';
import { crdText, runStandIn } from '@keelson/testing';
import { certManager, certManagerKinds } from '@keelson/testing/cert-manager';
import type { Cluster, Release } from '../harness/cluster.ts';

export interface OvnInstallation {
  readonly cluster: Cluster;
  readonly client: Client;
  readonly release: Release;
}

/** Installs the chart, and runs the cert-manager stand-in unless the cluster has the real one. */
export async function installOvn(cluster: Cluster, moreImages: readonly string[] = []): Promise<OvnInstallation> {
  const release = await cluster.installChart('ovn', { images: ['ovn', ...moreImages] });
  const transport = new Transport(kubeconfigFile(cluster.kubeconfig));
  cluster.defer(() => transport.close());

  const real = ['deployments', '--all-namespaces', '--selector=app.kubernetes.io/name=cert-manager', '--output=name'];
  if ((await cluster.kubectl('get', ...real)) === '') {
    await cluster.apply(certManagerKinds.map((kind) => `---\n${crdText(kind)}\n`).join(''));
    for (const { plural, group } of certManagerKinds) await cluster.waitFor(`crd/${plural}.${group}`, 'Established');
    const standIn = runStandIn(cluster, certManager);
    cluster.defer(() => standIn.stop());
  }
  return { cluster, client: new Client(transport, 'e2e'), release };
}
