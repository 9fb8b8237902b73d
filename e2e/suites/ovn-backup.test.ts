// The backup Job, a real S3 server, and restores into a control plane that never held the data.
import { beforeAll, expect, test } from '@jest/globals';
import { conditionOf } from '@keelson/api';
import { CronJob, Pod, Secret } from '@keelson/api/core';
import { OVNCentral, type S3Spec } from '@keelson/api/ovn';
import { secretData } from '@keelson/reconcile-kit';
import { SeaweedFs } from '@keelson/testing/s3';
import { useCluster, waitUntil } from '../src/harness/index.ts';
import { Central, SMALLEST } from '../src/ovn/central.ts';
import { installOvn } from '../src/ovn/install.ts';

const cluster = useCluster();
let store: SeaweedFs, s3: S3Spec, first: Central, second: Central, namespace: string, initial: string, snapshot: string;

// Neither the kubelet nor a shell may read anything into it.
const FOLDER = 'prod $(HOME)/`id`';

beforeAll(async () => {
  const ovn = await installOvn(cluster);
  namespace = await cluster.createNamespace('ovn-backup', { 'pod-security.kubernetes.io/enforce': 'restricted' });
  store = await SeaweedFs.start({ hosts: [cluster.hostAddress] });
  cluster.defer(() => store.stop());
  const { host, port } = await cluster.expose(store.port);
  const { accessKeyId, secretKey } = store.writerCredentials;
  const data = secretData({ 'access-key-id': accessKeyId, 'secret-access-key': secretKey, 'ca.crt': store.ca });
  await cluster.client.create(Secret.draft({ metadata: { name: 's3', namespace }, data }));
  s3 = {
    bucket: await store.createBucket(),
    prefix: `/${FOLDER}/`,
    endpoint: `https://${host}:${port}`,
    credentialsSecretRef: { name: 's3' },
    caSecretRef: { name: 's3', key: 'ca.crt' },
  };
  [first, second] = [new Central(ovn, namespace, 'first'), new Central(ovn, namespace, 'second')];
  await Promise.all([first.create({ ...SMALLEST, backup: { s3, retentionDays: 3 } }), second.create(SMALLEST)]);
  initial = await first.firstSnapshot();
});

/** Runs a shell command in the backup claim of the first OVNCentral. */
async function inClaim(command: string) {
  const tools = await cluster.client.get(Pod, { name: first.clientPod, namespace });
  const { image, securityContext } = tools?.spec?.containers[0] ?? {};
  const container = { name: 'main', image, securityContext, workingDir: '/backup', command: ['bash', '-ec', command] };
  const { metadata } = await cluster.client.create(
    Pod.draft({
      metadata: { name: `claim-${Date.now()}`, namespace },
      spec: {
        restartPolicy: 'Never',
        securityContext: tools?.spec?.securityContext,
        containers: [{ ...container, volumeMounts: [{ name: 'backup', mountPath: '/backup' }] }],
        volumes: [{ name: 'backup', persistentVolumeClaim: { claimName: 'first-backup' } }],
      },
    }),
  );
  await waitUntil(
    'the command has run',
    async () => (await cluster.client.get(Pod, metadata))?.status?.phase === 'Succeeded',
  );
  const output = await cluster.logs(metadata.name, { namespace });
  await cluster.client.delete(Pod, metadata);
  return output.split('\n').filter(Boolean);
}

test('the first snapshot stays on the claim; a run prunes what is old, empty or left over, and copies the snapshots to the bucket', async () => {
  expect(await inClaim('ls')).toEqual(['nb', 'sb'].map((db) => `${db}-${initial}.backup`));
  expect(await store.keys(s3.bucket)).toEqual([]);
  await inClaim(`rm *.backup
    plant() { echo data >$1; touch --date="$2 ago" $1; }
    plant nb-old.backup '73 hours'; plant nb-kept.backup '71 hours'; plant notes.txt '9 days'
    plant nb-stale.backup.tmp '25 hours'; plant nb-fresh.backup.tmp '1 hour'; touch nb-empty.backup`);
  await first.nbctl('ls-add', 'blue');
  snapshot = await first.backUp();
  const snapshots = [`nb-${snapshot}.backup`, 'nb-kept.backup', `sb-${snapshot}.backup`];
  expect((await inClaim('ls')).toSorted()).toEqual([...snapshots, 'nb-fresh.backup.tmp', 'notes.txt'].toSorted());
  expect(await store.keys(s3.bucket)).toEqual(snapshots.map((file) => `${FOLDER}/${file}`));
});

test('a run on a full volume fails, and leaves nothing that looks like a snapshot', async () => {
  const { spec } =
    (await cluster.client.get(CronJob, { name: 'second-backup', namespace }))?.spec?.jobTemplate.spec?.template ?? {};
  const tiny = { name: 'backup', emptyDir: { medium: 'Memory', sizeLimit: '4Ki' } };
  const command = ['bash', '-c', 'bash /scripts/backup.sh; echo "status $?, files: $(ls /backup)."'];
  await cluster.client.create(
    Pod.draft({
      metadata: { name: 'full', namespace },
      spec: {
        ...spec,
        containers: spec?.containers.map((container) => ({ ...container, command })) ?? [],
        volumes: spec?.volumes?.map((volume) => (volume.name === tiny.name ? tiny : volume)),
      },
    }),
  );
  const log = await waitUntil(
    'the run has ended',
    async () => /.*status \d.*/s.exec(await cluster.logs('full', { namespace }))?.[0] ?? false,
  );
  expect(log).toContain('status 1, files: .');
});

test('a run that cannot reach its bucket fails, and the OVNCentral says why', async () => {
  await first.patch({ backup: { s3: { bucket: 'absent' } } });
  await first.ready();
  await first.startBackup();
  // SeaweedFS would make the bucket, which these keys may not.
  expect((await first.waitForReason('BackupReady', 'BackupJobFailed')).message).toContain('AccessDenied');
});

test('a damaged or missing snapshot is refused, and nothing changes', async () => {
  await second.nbctl('ls-add', 'own');
  const whole = await store.read(s3.bucket, `${FOLDER}/nb-${snapshot}.backup`);
  await store.write(s3.bucket, `${FOLDER}/nb-20200101T000000Z.backup`, whole.subarray(0, -10));
  for (const [name, why] of [
    ['20200101T000000Z', 'cut short or damaged'],
    ['20190101T000000Z', 'is not in s3://'],
  ]) {
    const restore = await second.restore({ source: 'S3', s3, snapshot: name, databases: ['Northbound'] });
    expect(restore.status?.phase).toBe('Failed');
    expect(conditionOf(restore, 'Ready')?.message).toMatch(new RegExp(`${why}.*nothing was changed`));
  }
  expect(await second.switches()).toEqual(['own']);
});

test('the latest snapshot comes from SeaweedFS into a new OVNCentral, after the first has gone', async () => {
  await cluster.client.delete(OVNCentral, first.target);
  await waitUntil(
    'the first OVNCentral is gone',
    async () => (await cluster.client.get(OVNCentral, first.target)) === undefined,
  );
  // Half of a later backup is no backup.
  await store.write(s3.bucket, `${FOLDER}/nb-20990101T000000Z.backup`, 'the Southbound half is missing');
  expect((await second.restore({ source: 'S3', s3 })).status).toMatchObject({ phase: 'Completed', snapshot });
  expect(await second.switches()).toEqual(['blue']);
  await second.nbctl('--wait=sb', 'sync');
  expect(await second.sbctl('lflow-list', 'blue')).toContain('ls_in_l2_lkup');
});
