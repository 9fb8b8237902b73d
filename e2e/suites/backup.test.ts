import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { beforeAll, expect, test } from '@jest/globals';
import { VMBackup, VMRestore } from '@keelson/api/backup';
import { Job, Namespace, Pod } from '@keelson/api/core';
import { VirtualMachineExport, VirtualMachineSnapshot } from '@keelson/api/kubevirt';
import { waitFor, waitForGone } from '@keelson/testing';
import { BackupSite, LOCATION, STORAGE_CLASS } from '../src/backup/site.ts';
import { labTest, useCluster, waitUntil } from '../src/harness/index.ts';

const cluster = useCluster();
const { client } = cluster;
const PATIENCE = { timeoutMs: 420_000 };
const MIB = 2 ** 20;
const STOCK = { zstd: ['zstd', '-d'], gzip: ['gunzip', '-c'] } as const;

let site: BackupSite;
let namespace: string;
let hashes: Record<string, string>;

/** As a tenant's: under the restricted pod standard and, in the lab, without Services, DNS or the API server. */
async function tenantNamespace() {
  const name = await cluster.createNamespace('backup', { 'pod-security.kubernetes.io/enforce': 'restricted' });
  if (cluster.provider === 'lab') cluster.lab.isolateNamespace(name);
  return name;
}

async function succeeded(kind, target) {
  const ended = await waitFor(client, kind, target, ({ status }) => /Ready|Failed/.test(status?.phase), PATIENCE);
  expect(ended.status).toMatchObject({ phase: 'Ready' });
  return ended;
}

function startBackup(name: string, spec = {}) {
  return client.create(
    VMBackup.draft({ metadata: { namespace, name }, spec: { vmName: 'web', storageLocation: LOCATION, ...spec } }),
  );
}

async function expectRestored(into: string, backupName: string, targetVMName: string) {
  const metadata = { namespace: into, name: targetVMName };
  await client.create(
    VMRestore.draft({ metadata, spec: { backupName, targetVMName, storageClassName: STORAGE_CLASS } }),
  );
  await succeeded(VMRestore, metadata);
  expect(await site.hashesOf(into, targetVMName)).toEqual(hashes);
}

beforeAll(async () => {
  site = await BackupSite.start(cluster);
  await cluster.installChart('backup');
  namespace = await tenantNamespace();
  await site.addLocation(namespace);
  hashes = await site.addVm(namespace, 'web', { root: 48, data: 16 });
});

test.each(['zstd', 'gzip'] as const)(
  'a VM with two disks is backed up and restored with equal hashes, in %s',
  async (compression) => {
    site.virtualization.faultsOf(namespace, 'web-root').push({ at: 20 * MIB + 1, once: true });
    const { metadata } = await startBackup(compression, { compression, verify: true });
    const { status } = await succeeded(VMBackup, metadata);
    const [command, flag] = STOCK[compression];
    const unpacked = {};
    for (const { volumeName, objectKey } of status.objects) {
      const input = await site.minio.read(site.bucket, objectKey);
      unpacked[volumeName] = hash('sha256', execFileSync(command, [flag], { input, maxBuffer: 64 * MIB }));
    }
    expect(unpacked).toEqual(hashes);
    await expectRestored(namespace, compression, `from-${compression}`);
    await waitUntil('the snapshot, the export and the Jobs are gone', async () => {
      for (const kind of [VirtualMachineSnapshot, VirtualMachineExport, Job])
        expect(await client.list(kind, { namespace })).toEqual([]);
    });
  },
);

labTest(
  'a Job without the API server shows progress, and outlives its pod, its exporter and the operator',
  async () => {
    const faults = site.virtualization.faultsOf(namespace, 'web-root');
    faults.push({ at: 47 * MIB, until: new Promise(() => undefined) });
    const { metadata } = await startBackup('disturbed');
    const { status } = await waitFor(
      client,
      VMBackup,
      metadata,
      (backup) => !!backup.status?.progress?.percent,
      PATIENCE,
    );
    expect(status?.progress).toMatchObject({ stage: 'Uploading', bytesTotal: 64 * MIB });

    const labels = { matchExpressions: [{ key: 'keelson.dev/transfer', operator: 'Exists' as const }] };
    const [pod] = await client.list(Pod, { namespace, labels });
    const probe = `require('net').connect(443, process.env.KUBERNETES_SERVICE_HOST).on('error', (e) => console.log(e.code)).on('connect', () => process.exit());
    console.log('token', require('fs').existsSync('/var/run/secrets/kubernetes.io'))`;
    expect(await cluster.exec(pod.metadata.name, ['node', '--eval', probe], { namespace })).toMatch(
      /token false\nECONNREFUSED/,
    );

    faults.pop();
    await cluster.kubectl('delete', 'pods', '--all', '--namespace=keelson-backup', '--wait=false');
    await client.delete(Pod, pod.metadata);
    await client.delete(Pod, { namespace, name: `virt-export-${status?.exportName}` });
    await succeeded(VMBackup, metadata);
    expect(await site.minio.unfinishedUploads(site.bucket)).toEqual([]);
    await expectRestored(namespace, 'disturbed', 'from-disturbed');
  },
);

test('after the namespace is deleted, backups are imported from the bucket and restored', async () => {
  await client.patch(VMBackup, { namespace, name: 'zstd' }, { spec: { deletionPolicy: 'Delete' } });
  await client.delete(Namespace, { name: namespace });
  await waitForGone(client, Namespace, { name: namespace }, PATIENCE);

  const heir = await tenantNamespace();
  await site.addLocation(heir, { import: { fromNamespace: namespace } });
  await cluster.waitFor(`backupstoragelocation/${LOCATION}`, 'Imported', { namespace: heir });
  await expectRestored(heir, 'zstd', 'web');
  await expectRestored(heir, 'gzip', 'web-2');
});
