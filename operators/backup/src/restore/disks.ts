import { conditionOf, type BodyOf } from '@keelson/api';
import type { VMRestore } from '@keelson/api/backup';
import { BIND_IMMEDIATELY_ANNOTATION, type DataVolume, type DataVolumeSource } from '@keelson/api/cdi';
import type { StorageClass } from '@keelson/api/core';
import { invalid, waiting, type Failure } from '@keelson/reconcile-kit';
import type { StoredDisk } from '../format/manifest.ts';
import type { Settings } from '../settings.ts';
import { bounded } from '../shared/deadline.ts';
import { dataVolumeName } from './new-vm.ts';

const MIB = 2 ** 20;
const DEFAULT_CLASS_ANNOTATIONS = [
  'storageclass.kubevirt.io/is-default-virt-class',
  'storageclass.kubernetes.io/is-default-class',
];

/** The class that CDI will choose. */
export function storageClassFor({ spec }: VMRestore, classes: readonly StorageClass[]): StorageClass | undefined {
  if (spec.storageClassName) return classes.find(({ metadata }) => metadata.name === spec.storageClassName);
  return DEFAULT_CLASS_ANNOTATIONS.flatMap((key) =>
    classes.filter(({ metadata }) => metadata.annotations?.[key] === 'true'),
  )[0];
}

export function planDataVolume(
  restore: VMRestore,
  disk: StoredDisk,
  source: DataVolumeSource,
  storageClass: StorageClass | undefined,
): BodyOf<typeof DataVolume> {
  const { storageClassName, extraSpacePercent = 0 } = restore.spec;
  const mebibytes = Math.ceil((disk.rawSizeBytes * (100 + extraSpacePercent)) / 100 / MIB);
  // Another class may not offer the original's modes, so there CDI takes them from its StorageProfile.
  const sameClass = (storageClassName || storageClass?.metadata.name) === disk.storageClassName;
  const modes = sameClass ? { accessModes: disk.accessModes, volumeMode: disk.volumeMode } : {};
  const resources = { requests: { storage: `${mebibytes}Mi` } };
  return {
    // The VM is made last and halted, so no consumer would ever come.
    metadata: { name: dataVolumeName(restore, disk), annotations: { [BIND_IMMEDIATELY_ANNOTATION]: 'true' } },
    spec: { source, storage: { storageClassName: storageClassName || undefined, ...modes, resources } },
  };
}

export function shareImported({ status }: DataVolume): number {
  return status?.phase === 'Succeeded' ? 1 : (Number.parseFloat(status?.progress ?? '') || 0) / 100;
}

/** CDI's own words, less the query of any URL, which may be a signature. */
export function complaintOf(volume: DataVolume): string {
  const unmet = ['Running', 'Bound']
    .map((type) => conditionOf(volume, type))
    .filter((found) => found?.status !== 'True');
  const said = unmet.map((condition) => condition?.message).find(Boolean) ?? '';
  return said.replaceAll(/\?[^\s"]*X-Amz-[^\s"]*/g, '');
}

/** Undefined once the import has succeeded. */
export function importHoldUp(volume: DataVolume, settings: Settings, stageStart: string): Failure | undefined {
  const { phase, restartCount = 0 } = volume.status ?? {};
  if (phase === 'Succeeded') return undefined;
  const complaint = complaintOf(volume);
  const hint = /no space|larger than|too small/i.test(complaint) ? '; restore again with spec.extraSpacePercent' : '';
  const state = restartCount > 0 ? `has failed ${restartCount} times` : `is ${phase || 'not yet seen by CDI'}`;
  const message = `the import into DataVolume ${volume.metadata.name} ${state}${complaint && `: ${complaint}`}${hint}`;
  if (phase === 'Failed' || restartCount >= settings.maxImportRestarts) return invalid('ImportFailed', message);
  if (phase === 'ImportInProgress' || restartCount > 0) return waiting('Importing', message);

  const unbound = phase === 'WaitForFirstConsumer' || phase === 'PendingPopulation';
  const why = unbound ? '; its storage waits for a consumer, although CDI was asked to bind at once' : '';
  // An importer that had been running, and was evicted, gets the time to start again.
  const since = conditionOf(volume, 'Running')?.lastTransitionTime ?? stageStart;
  const deadline = { since, seconds: settings.startTimeoutSeconds, reason: 'ImportNotStarted' };
  return bounded(waiting('ImportPending', message + why), deadline);
}
