import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { timestamp } from '@keelson/api';
import * as E from 'fp-ts/lib/Either.js';
import { parseManifest } from '../format/manifest.ts';
import { storeOf } from '../location/destination.ts';
import { importHoldUp, planDataVolume } from './disks.ts';
import { planVm } from './new-vm.ts';
import { importMethodFor } from './source.ts';

// As users' buckets hold it. If this file stops being read, the code is wrong, not the file.
const text = readFileSync(new URL('../../test/format-1/manifest.json', import.meta.url), 'utf8');
const manifest = E.toUnion(parseManifest(text));
const restoreWith = (spec = {}) => ({
  metadata: { name: 'r', namespace: 'shop', uid: 'u1' },
  spec: { targetVMName: 'copy', ...spec },
});
const plan = (spec = {}, from = manifest) => JSON.parse(JSON.stringify(E.toUnion(planVm(restoreWith(spec), from))));

describe('the new VM', () => {
  test('shares nothing with the original that would collide, and keeps the rest', () => {
    expect(plan().value).toEqual({
      metadata: {
        name: 'copy',
        namespace: 'shop',
        labels: { tier: 'front', vm: 'copy' },
        annotations: { note: 'kept', 'keelson.dev/restored-by': 'u1' },
      },
      spec: {
        runStrategy: 'Halted',
        instancetype: { name: 'large', kind: 'VirtualMachineInstancetype' },
        template: {
          metadata: {
            labels: { 'kubevirt.io/vm': 'copy' },
            annotations: {
              'ovn.kubernetes.io/logical_switch': 'blue',
              'red.shop.ovn.kubernetes.io/ip_pool': 'red-pool',
              'k8s.v1.cni.cncf.io/networks': '[{"name":"red"}]',
            },
          },
          spec: {
            domain: {
              cpu: { cores: 2 },
              firmware: { bootloader: { efi: {} } },
              devices: { interfaces: [{ name: 'default', bridge: {} }] },
            },
            volumes: [
              { name: 'root', dataVolume: { name: expect.stringMatching(/^copy-root-/), hotpluggable: true } },
              { name: 'init', cloudInitNoCloud: { networkData: 'version: 2' } },
            ],
          },
        },
      },
    });
    expect(plan().notes.join('\n')).toMatch(/app=shop[^]*ip_address[^]*hostname www[^]*static address[^]*was Always/);
  });

  test('keeps its identity on request, and still gets disks of its own', () => {
    const { template } = plan({ preserveIdentity: true }).value.spec;
    const original = manifest.virtualMachine.spec.template;
    expect(template).toEqual({
      ...original,
      spec: { ...original.spec, volumes: plan().value.spec.template.spec.volumes },
    });
  });

  test("is refused rather than attached to the original's claim", () => {
    expect(plan({}, { ...manifest, disks: [] })).toMatchObject({
      reason: 'BackupIncomplete',
      message: expect.stringMatching('root'),
    });
  });
});

test.each([
  ['{"formatVersion": 2}', 'upgrade Keelson'],
  [text.slice(0, -10), 'not JSON'],
  ['null', 'must be an object'],
  [text.replace('disks/root.img.zst', '../other/root.img.zst'), 'disks[0].file'],
])('manifest %# is refused with a cause', (damaged, cause) => {
  expect(E.toUnion(parseManifest(damaged))).toContain(cause);
});

test.each([
  [undefined, undefined, 'S3'],
  [undefined, 'eu-west-1', 'S3'],
  ['https://s3.amazonaws.com', undefined, 'PresignedHTTP'],
  ['https://s3.fr-par.example.net', 'fr-par', 'PresignedHTTP'],
  ['https://minio.example.com:9000', undefined, 'S3'],
  ['https://minio.example.com:9000', 'minio', 'S3'],
  ['http://minio:9000', 'minio', 'PresignedHTTP'],
  ['https://example.com/storage/s3', undefined, 'PresignedHTTP'],
])('endpoint %s in region %s is imported by %s', (endpoint, region, method) => {
  const spec = { endpoint, region, bucket: 'b' };
  expect(importMethodFor({ spec, store: storeOf(spec, undefined) })).toBe(method);
});

test('a volume covers the raw disk, and keeps its modes only on its own class', () => {
  const storage = (spec) =>
    planDataVolume(restoreWith(spec), manifest.disks[0], {}, { metadata: { name: 'fast' } }).spec.storage;
  expect(storage({})).toEqual({
    accessModes: ['ReadWriteMany'],
    volumeMode: 'Block',
    resources: { requests: { storage: '10241Mi' } },
  });
  expect(storage({ storageClassName: 'slow', extraSpacePercent: 10 })).toEqual({
    storageClassName: 'slow',
    resources: { requests: { storage: '11265Mi' } },
  });
});

test('an import that waits for a consumer has a deadline, and a failing one shows no signature', () => {
  const holdUp = (status, since = timestamp()) =>
    importHoldUp({ metadata: { name: 'd' }, status }, { startTimeoutSeconds: 900, maxImportRestarts: 6 }, since);
  expect(holdUp({ phase: 'WaitForFirstConsumer' })).toMatchObject({ type: 'Waiting', afterMs: expect.any(Number) });
  expect(holdUp({ phase: 'PendingPopulation' }, '2020-01-01T00:00:00Z')).toMatchObject({
    type: 'Invalid',
    message: expect.stringMatching('waits for a consumer'),
  });
  const conditions = [
    { type: 'Running', status: 'False', message: 'Get "https://s3/b/k?X-Amz-Signature=abc": refused' },
  ];
  expect(holdUp({ phase: 'ImportInProgress', restartCount: 6, conditions })).toMatchObject({
    reason: 'ImportFailed',
    message: expect.stringMatching('Get "https://s3/b/k": refused$'),
  });
});
