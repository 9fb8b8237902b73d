import { hash } from 'node:crypto';
import type { BodyOf } from '@keelson/api';
import { BackupStorageLocation } from '@keelson/api/backup';
import { ConfigMap, Secret, StorageClass } from '@keelson/api/core';
import { VirtualMachine } from '@keelson/api/kubevirt';
import { secretData } from '@keelson/reconcile-kit';
import { createVm, sampleDisk, Virtualization, VIRTUALIZATION_KINDS, vmWith } from '@keelson/testing/kubevirt';
import { Minio } from '@keelson/testing/minio';
import type { Cluster } from '../harness/cluster.ts';

/** The stand-ins keep disks as files, so claims of this class need no volume and stay Pending. */
export const STORAGE_CLASS = 'keelson-stand-in';
export const LOCATION = 'store';

type LocationSpec = BodyOf<typeof BackupStorageLocation>['spec'];

/** What backups need around them: a real MinIO over TLS with one bucket, and the stand-ins for KubeVirt and CDI. */
export class BackupSite {
  readonly minio: Minio;
  readonly bucket: string;
  readonly virtualization: Virtualization;
  /** MinIO as pods reach it: by address, because a tenant's VPC may have no DNS. */
  readonly endpoint: string;
  readonly #cluster: Cluster;

  /** It does not install the chart. Everything stops when the cluster is cleaned up. */
  static async start(cluster: Cluster): Promise<BackupSite> {
    const virtualization = new Virtualization({ address: cluster.hostAddress });
    cluster.defer(() => virtualization.stop());
    if (!(await cluster.standIn(VIRTUALIZATION_KINDS, virtualization.operator)))
      throw new Error(
        'This cluster has the real KubeVirt or CDI. The disks here are files of the stand-ins; use another.',
      );
    const storageClass = { metadata: { name: STORAGE_CLASS }, provisioner: 'kubernetes.io/no-provisioner' };
    await cluster.client.apply(StorageClass.draft({ ...storageClass, volumeBindingMode: 'WaitForFirstConsumer' }));
    cluster.defer(() => cluster.client.delete(StorageClass, storageClass.metadata));

    const minio = await Minio.start({ hosts: [cluster.hostAddress] });
    cluster.defer(() => minio.stop());
    const { host, port } = await cluster.expose(minio.port);
    return new BackupSite(
      cluster,
      virtualization,
      minio,
      await minio.createBucket('backups'),
      `https://${host}:${port}`,
    );
  }

  private constructor(
    cluster: Cluster,
    virtualization: Virtualization,
    minio: Minio,
    bucket: string,
    endpoint: string,
  ) {
    this.#cluster = cluster;
    this.virtualization = virtualization;
    this.minio = minio;
    this.bucket = bucket;
    this.endpoint = endpoint;
  }

  /** Has the stand-ins serve a namespace, and gives it the location `LOCATION`. */
  async addLocation(namespace: string, more: Partial<LocationSpec> = {}): Promise<void> {
    const { client } = this.#cluster;
    const { minio, bucket, endpoint } = this;
    this.virtualization.serve(namespace);
    await client.apply(Secret.draft({ metadata: { namespace, name: 's3' }, data: secretData(minio.credentials) }));
    await client.apply(ConfigMap.draft({ metadata: { namespace, name: 's3-ca' }, data: { 'ca.crt': minio.ca } }));
    const references = { credentialsSecretRef: 's3', caBundleConfigMapRef: 's3-ca' };
    const spec = { provider: 's3', bucket, endpoint, ...references, ...more } as const;
    await client.apply(BackupStorageLocation.draft({ metadata: { namespace, name: LOCATION }, spec }));
  }

  /** Takes sizes in MiB by volume name, and gives the disks' hashes by volume name. Claims are named `<vm>-<volume>`. */
  async addVm(
    namespace: string,
    name: string,
    sizes: Readonly<Record<string, number>>,
  ): Promise<Record<string, string>> {
    const disks = Object.entries(sizes).map(([volume, mebibytes]) => {
      const claim = `${name}-${volume}`;
      return { volume, claim, content: sampleDisk(claim, mebibytes), storageClassName: STORAGE_CLASS };
    });
    const volumes = disks.map(({ volume, claim }) => ({ name: volume, persistentVolumeClaim: { claimName: claim } }));
    await createVm(this.#cluster.client, this.virtualization, vmWith(namespace, name, volumes), disks);
    return Object.fromEntries(disks.map(({ volume, content }) => [volume, hash('sha256', content)]));
  }

  /** What a VM's claims hold now, by volume name. */
  async hashesOf(namespace: string, name: string): Promise<Record<string, string>> {
    const vm = await this.#cluster.client.get(VirtualMachine, { namespace, name });
    return vm ? this.virtualization.hashesOf(vm) : {};
  }
}
