import { VIRTUALIZATION_KINDS } from '@keelson/testing/kubevirt';
import { BackupSite, STORAGE_CLASS } from '../../backup/site.ts';
import { hasRealNeighbour } from '../../harness/neighbours.ts';
import type { Chapter } from '../chapter.ts';
import { setScene } from '../charts.ts';
import { confirm, narrate, quote } from '../narrator.ts';
import { showKeelson } from '../plugin.ts';
import type { Stage } from '../stage.ts';
import { obstacleToTenant, projectNamespace as namespace } from './project.ts';

const diskMebibytes = { root: 24, data: 8 };
const andWait = ['-n', namespace, '--wait', '--timeout=6m'];

export const startSite = async (stage: Stage): Promise<BackupSite> => {
  await stage.once(setScene);
  return BackupSite.start(stage.cluster);
};

export const backupAndRestore: Chapter = {
  title: 'A VM is backed up to S3, and restored',
  obstacle: async (cluster) => {
    if (!cluster.hasHostAddress) return 'pods cannot reach this machine, where MinIO would run';
    if (await hasRealNeighbour(cluster.client, VIRTUALIZATION_KINDS))
      return "this cluster has the real KubeVirt or CDI, and the demo's disks are files of the stand-in";
    return obstacleToTenant(cluster);
  },
  headStart: startSite,
  tell: async (stage) => {
    const { cluster } = stage;
    const site = await stage.once(startSite);
    if (cluster.provider === 'lab') {
      cluster.lab.isolateNamespace(namespace);
      narrate(`As in a real VPC, pods in ${namespace} reach no Service, DNS or API server.`);
    }
    await site.addLocation(namespace);
    const original = await site.addVm(namespace, 'shop', diskMebibytes);
    narrate(`The VM shop has two disks. Its project's BackupStorageLocation is MinIO at ${site.endpoint}.`);

    const backup = await showKeelson(cluster, 'backup', 'shop', '--name=first', ...andWait);
    const keys = await site.minio.keys(site.bucket);
    confirm(backup.code === 0 && keys.length > 0, `The backup is in the bucket ${site.bucket}:`);
    quote(keys.join('\n'));

    const target = ['--to=shop-copy', '--name=copy', `--storage-class=${STORAGE_CLASS}`];
    const restore = await showKeelson(cluster, 'restore', 'first', ...target, ...andWait);
    confirm(restore.code === 0, 'The VM shop-copy stands beside the original.');
    const restored = await site.hashesOf(namespace, 'shop-copy');
    for (const [disk, hash] of Object.entries(original))
      confirm(restored[disk] === hash, `Disk ${disk} has the same SHA-256 in both: ${hash}`);
    narrate('The stand-in keeps these disks as files, so their claims stay Pending.');
    if (cluster.isKept) narrate("MinIO and KubeVirt's stand-in end with the demo, so later backups need your own.");
  },
};
