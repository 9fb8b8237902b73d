import type { Client } from '@keelson/reconcile-kit';
import { certManager, certManagerKinds } from '@keelson/testing/cert-manager';
import type { Cluster, Release } from '../harness/cluster.ts';

export interface OvnInstallation {
  readonly cluster: Cluster;
  readonly client: Client;
  readonly release: Release;
}

/** Installs the chart, and runs the cert-manager stand-in unless the cluster has the real one. */
export async function installOvn(cluster: Cluster): Promise<OvnInstallation> {
  const release = await cluster.installChart('ovn');
  await cluster.standIn(certManagerKinds, certManager);
  return { cluster, client: cluster.client, release };
}
