import { expect, test } from '@jest/globals';
import * as E from 'fp-ts/lib/Either.js';
import { draftManifest } from './capture.ts';
import { linksOf } from './export.ts';

const claim = (name) => ({ name, persistentVolumeClaim: { claimName: name } });

function capture({ volumes = [claim('root')], taken = ['root'], running, indications = [], vm = {} } = {}) {
  const virtualMachine = {
    metadata: { name: 'web', uid: 'u' },
    spec: { template: { spec: { volumes } }, ...vm.spec },
    status: vm.status,
  };
  const volumeBackups = taken.map((volumeName) => ({ volumeName, persistentVolumeClaim: { metadata: {}, spec: {} } }));
  return E.toUnion(
    draftManifest(
      { metadata: { name: 'b', namespace: 'n' }, spec: { vmName: 'web', compression: 'zstd' } },
      {
        snapshot: { metadata: {}, status: { indications } },
        content: { spec: { source: { virtualMachine }, volumeBackups } },
        instance: running && { spec: { volumes: running } },
      },
    ),
  );
}

test('every persistent disk that the snapshot lacks is named, with its cause', () => {
  const volumes = [claim('root'), claim('data'), { name: 'local', hostDisk: {} }, { name: 'os', containerDisk: {} }];
  const { reason, message } = capture({ volumes, running: [...volumes, claim('plugged')] });
  expect(reason).toBe('DiskNotInSnapshot');
  expect(message).toMatch(
    /volume data .*VolumeSnapshotClass.*volume local .*hostDisk.*volume plugged .*running instance/,
  );
  expect(message).not.toMatch(/volume (root|os)/);
});

test('a memory dump and TPM state are no disks, and the state is warned of', () => {
  const volumes = [claim('root'), { name: 'dump', memoryDump: { claimName: 'dump' } }];
  expect(capture({ volumes, taken: ['root', 'dump', 'persistent-state-for-web'] })).toMatchObject({
    disks: [{ claimName: 'root' }],
    warnings: [{ reason: 'PersistentStateNotCarried' }],
  });
});

test.each([
  [[], 'Offline'],
  [['Online', 'GuestAgent'], 'Quiesced'],
  [['Online', 'GuestAgent', 'QuiesceTimeout'], 'CrashConsistent'],
  [['Online', 'GuestAgent', 'QuiesceFailed'], 'CrashConsistent'],
  [['Online', 'Paused'], 'CrashConsistent'],
  [['Online'], 'CrashConsistent'],
])('the indications %j mean %s', (indications, consistency) => {
  expect(capture({ indications }).consistency).toBe(consistency);
});

test('an inferred instance type is recorded by name, and the copy has no uid or status', () => {
  const vm = {
    spec: { instancetype: { inferFromVolume: 'root' } },
    status: { instancetypeRef: { name: 'large', kind: 'K' } },
  };
  const { metadata, spec, status } = capture({ vm }).virtualMachine;
  expect([spec.instancetype, metadata.uid, status]).toEqual([{ name: 'large', kind: 'K' }, undefined, undefined]);
});

test('a definition too large for its ConfigMap is refused before any disk is read', () => {
  const volumes = [{ name: 'init', cloudInitNoCloud: { userData: 'x'.repeat(800_000) } }];
  expect(capture({ volumes }).reason).toBe('VMTooLarge');
});

test('a claim that is exported only as files fails the backup', () => {
  const links = {
    internal: { cert: '', volumes: [{ name: 'root', formats: [{ format: 'tar.gz', url: 'https://x' }] }] },
  };
  const status = { phase: 'Ready', links, tokenSecretRef: 't', serviceName: 's' };
  expect(E.toUnion(linksOf({ metadata: { name: 'e' }, status }, capture().disks)).message).toMatch(
    /volume root .*holds files/,
  );
});
