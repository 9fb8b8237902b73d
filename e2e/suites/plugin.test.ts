import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { VMBackup } from '@keelson/api/backup';
import { ControlPlane, installChart } from '@keelson/testing';
import { CLASS, surround, Tenant, type Surroundings } from '../../operators/backup/test/tenant.ts';
import { keelson } from '../../packages/cli/test/plugin.ts';

// The real backup operator, transfer program and MinIO, on a control plane of this suite's own.

let plane: ControlPlane;
let around: Surroundings;

beforeAll(async () => {
  plane = await ControlPlane.start({ controllers: ['job'] });
  const chart = await installChart(plane, 'backup', { values: { transferPatienceSeconds: 2 } });
  [around] = await Promise.all([surround(plane), chart.start()]);
});
afterAll(() => plane.stop());

const run = ({ namespace }: Tenant, line: string, onProgress?: (text: string) => void) =>
  keelson([...line.split(' '), '-n', namespace], { KUBECONFIG: plane.kubeconfig }, { onStderr: onProgress });

test('backup --wait shows a bar, and restore --wait brings the same disk back', async () => {
  const tenant = await Tenant.create(around);
  const hashes = await tenant.addVm('web', { root: 'web-root' }, 40);
  const { promise: until, resolve: release } = Promise.withResolvers<void>();
  around.virtualization.faultsOf(tenant.namespace, 'web-root').push({ at: 39 * 2 ** 20, until });

  // The download stands still until the bar has moved.
  const backup = await run(tenant, 'backup web --wait', (text) => /Uploading \[█/.test(text) && release());
  expect(backup).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/created\nvmbackup\/web-\d{8}-\d{6} is ready: 1 disk, /),
  });
  expect(backup.stderr).toMatch(/Uploading \[█+░*\] +\d+% {2}[\d.]+ MiB of 40.0 MiB\n/);

  const [name] = await tenant.names(VMBackup);
  const restore = await run(tenant, `restore ${name} --to copy --storage-class ${CLASS} --wait -o json`);
  expect(restore.code).toBe(0);
  expect(JSON.parse(restore.stdout).status).toMatchObject({ phase: 'Ready', restoredVMName: 'copy' });
  expect(await tenant.hashesOf('copy')).toEqual(hashes);
});

test('a backup that fails exits with 1 and its cause, which status repeats', async () => {
  const tenant = await Tenant.create(around, { bucket: 'no-such-bucket' });
  await tenant.addVm('web', { root: 'web-root' });
  expect(await run(tenant, 'backup web --name b --wait')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/error: vmbackup\/b failed: .*bucket/),
  });
  expect(await run(tenant, 'status vmbackup/b')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Cause: VMBackup\/b .*bucket/),
  });
});
