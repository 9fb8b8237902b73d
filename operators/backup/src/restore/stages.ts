import type { Stage } from '@keelson/api/backup';
import { DataVolume } from '@keelson/api/cdi';
import { StorageClass } from '@keelson/api/core';
import { allOf, invalid, type Failure, type Step } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { StoredDisk } from '../format/manifest.ts';
import { runTransfer } from '../jobs/transfer.ts';
import type { Destination } from '../location/destination.ts';
import { destinationOf } from '../location/resolve.ts';
import { secondsToCopy } from '../settings.ts';
import { childName } from '../shared/names.ts';
import { sum } from '../shared/sum.ts';
import { BACKUP_UNDER_WAY, backupSource, type BackupSource } from './backup-source.ts';
import { complaintOf, importHoldUp, planDataVolume, shareImported, storageClassFor } from './disks.ts';
import { noteIf } from './identity.ts';
import { dataVolumeName } from './new-vm.ts';
import { complainsOfRegion, importMethodFor, sourceOf } from './source.ts';
import { checkTarget, createVm, WORKSPACE_SECONDS, type RestoreRun } from './target.ts';
import { isFromWorkspace } from './workspace.ts';

interface Inputs extends BackupSource {
  readonly destination: Destination;
  readonly storageClass: StorageClass | undefined;
}

export const RESTORE_STAGES = { Preparing: prepare, Verifying: verify, Importing: importDisks, CreatingVM: finish };

function inputsOf({ ctx, object }: RestoreRun, source: BackupSource): Step<Inputs> {
  return pipe(
    allOf([destinationOf(ctx, source.backup.spec.storageLocation), ctx.list(StorageClass)]),
    TE.map(([destination, classes]) => ({ ...source, destination, storageClass: storageClassFor(object, classes) })),
  );
}

function prepare(run: RestoreRun): Step<Stage> {
  const { object, ctx, settings } = run;
  const prepared = pipe(
    backupSource(ctx, object.spec.backupName),
    TE.flatMap((source) => inputsOf(run, source)),
    TE.bind('notes', ({ manifest }) => checkTarget(run, manifest)),
    TE.map(({ folder, manifest, destination, storageClass, notes }): Stage => {
      const { disks, warnings } = manifest;
      const early = noteIf(
        disks.length > 0 && storageClass?.volumeBindingMode === 'WaitForFirstConsumer',
        'the volumes were bound before the VM had a node; check that it can run where they all are',
      );
      run.set({
        backupFolder: folder,
        dataVolumes: disks.map((disk) => dataVolumeName(object, disk)),
        importMethod: importMethodFor(destination),
        notes: [...warnings.map(({ message }) => message), ...notes, ...early],
      });
      return object.spec.verify && disks.length > 0 ? 'Verifying' : 'Importing';
    }),
  );
  // A backup that is under way has deadlines of its own, and ends one way or the other.
  const deadline = run.within(settings.startTimeoutSeconds, 'NotStarted');
  return TE.orElse((failure: Failure) =>
    failure.reason === BACKUP_UNDER_WAY ? TE.left(failure) : deadline<Stage>(TE.left(failure)),
  )(prepared);
}

/** Runs a stage under a deadline that grows with the disks. */
function copying(
  run: RestoreRun,
  reason: string,
  work: (inputs: Inputs, seconds: number) => Step<unknown>,
): Step<unknown> {
  const { ctx, object, settings } = run;
  return pipe(
    sameBackup(run, backupSource(ctx, object.spec.backupName)),
    run.within(secondsToCopy(settings, run.progress.bytesTotal ?? 0), reason),
    TE.flatMap((source) => {
      const seconds = secondsToCopy(settings, sum(source.manifest.disks.map(({ rawSizeBytes }) => rawSizeBytes)));
      return pipe(
        inputsOf(run, source),
        TE.flatMap((inputs) => work(inputs, seconds)),
        run.within(seconds, reason),
      );
    }),
  );
}

/** A VMBackup that was forced away and made again under its name has other disks. */
function sameBackup({ status, object }: RestoreRun, source: Step<BackupSource>): Step<BackupSource> {
  return TE.filterOrElse(
    ({ folder }: BackupSource) => folder === status.backupFolder,
    () => invalid('BackupUnusable', `VMBackup ${object.spec.backupName} was replaced while it was being restored`),
  )(source);
}

function verify(run: RestoreRun): Step<Stage> {
  const name = childName(run.object.metadata, 'verify');
  return pipe(
    copying(run, 'TransferTimedOut', ({ folder, manifest: { compression, disks }, destination }, seconds) => {
      const work = { verify: { folder, compression, disks } };
      return runTransfer(run.ctx, run.settings, { name, destination, work, seconds, meter: run });
    }),
    TE.as<Stage>('Importing'),
  );
}

function importDisks(run: RestoreRun): Step<Stage> {
  return pipe(
    copying(run, 'ImportTimedOut', (inputs, seconds) => {
      const { disks } = inputs.manifest;
      return pipe(
        allOf(disks.map((disk) => ensureDataVolume(run, inputs, disk, seconds))),
        TE.flatMap((volumes) => {
          const sizes = disks.map(({ rawSizeBytes }) => rawSizeBytes);
          const done = volumes.map((volume, index) => Math.floor(shareImported(volume) * (sizes[index] ?? 0)));
          run.report({ bytesDone: sum(done), bytesTotal: sum(sizes) });
          const holdUps = volumes.flatMap((volume) => importHoldUp(volume, run.settings, run.progress.since) ?? []);
          return allOf(holdUps.map(TE.left));
        }),
      );
    }),
    TE.as<Stage>('CreatingVM'),
  );
}

function ensureDataVolume(run: RestoreRun, inputs: Inputs, disk: StoredDisk, seconds: number): Step<DataVolume> {
  const { ctx, object } = run;
  const { destination, folder, storageClass } = inputs;
  const target = { name: dataVolumeName(object, disk) };
  const ensure = (): Step<DataVolume> =>
    ctx.children.ensure(DataVolume, target, () => {
      const source = sourceOf(destination, folder + disk.file, run.status.importMethod ?? 'S3', seconds);
      return planDataVolume(object, disk, source, storageClass);
    });
  return pipe(
    ensure(),
    TE.flatMap((volume) => {
      if (!volume.spec.source?.s3 || !complainsOfRegion(complaintOf(volume))) return TE.right(volume);
      // The store has a region after all, and a DataVolume cannot be edited.
      run.set({ importMethod: 'PresignedHTTP' });
      return pipe(ctx.children.remove(DataVolume, target), TE.flatMap(ensure));
    }),
  );
}

function finish(run: RestoreRun): Step<Stage> {
  const { ctx, object, settings } = run;
  const seconds = settings.stageTimeoutSeconds + (isFromWorkspace(object.metadata) ? WORKSPACE_SECONDS : 0);
  return pipe(
    sameBackup(run, backupSource(ctx, object.spec.backupName)),
    TE.flatMap(({ manifest }) => createVm(run, manifest)),
    run.within(seconds, 'VMNotCreated'),
  );
}
