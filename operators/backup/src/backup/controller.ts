import { BackupStorageLocation, VMBackup, VMRestore } from '@keelson/api/backup';
import { Namespace } from '@keelson/api/core';
import * as kubevirt from '@keelson/api/kubevirt';
import {
  allOf,
  controller,
  may,
  nothingToDo,
  type Controller,
  type Done,
  type Failure,
  type ObjectGauge,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { TRANSFER_NEEDS } from '../jobs/transfer.ts';
import { LOCATION_READS } from '../location/resolve.ts';
import type { Settings } from '../settings.ts';
import { cleaningUpAfterFailure, Run, summarize } from '../shared/run.ts';
import { knownVms } from '../shared/virtual-machines.ts';
import { exporterServices } from './export.ts';
import { defectOf, isGood, takenAt } from './health.ts';
import { keepManifestCopy } from './record.ts';
import { cleanUpFailure, finalize } from './removal.ts';
import { locationChanged, type BackupRun } from './run.ts';
import { BACKUP_STAGES } from './stages.ts';
import { verifyIfAsked } from './verification.ts';

const { VirtualMachineExport, VirtualMachineInstance, VirtualMachineSnapshot, VirtualMachineSnapshotContent } =
  kubevirt;

const gauges: readonly ObjectGauge<VMBackup>[] = [
  {
    name: 'keelson_backup_failure_timestamp_seconds',
    help: 'When each bad VMBackup failed, or was found damaged.',
    labelNames: ['vm', 'reason'],
    samples: (backup) => {
      const defect = defectOf(backup);
      const { failure, verification } = backup.status ?? {};
      const value = Date.parse((failure ?? verification)?.time ?? takenAt(backup)) / 1000;
      return defect ? [{ value, labels: { vm: backup.spec.vmName, reason: defect.reason } }] : [];
    },
  },
  {
    name: 'keelson_backup_taken_timestamp_seconds',
    help: 'When each good VMBackup was taken.',
    labelNames: ['vm'],
    samples: (backup) =>
      isGood(backup) ? [{ value: Date.parse(takenAt(backup)) / 1000, labels: { vm: backup.spec.vmName } }] : [],
  },
];

export function backupController(settings: Settings): Controller {
  return controller(VMBackup, {
    owns: [VirtualMachineSnapshot, VirtualMachineExport, ...TRANSFER_NEEDS.owns],
    reads: [...LOCATION_READS, ...TRANSFER_NEEDS.reads, knownVms, exporterServices, VMRestore],
    uses: [
      ...TRANSFER_NEEDS.uses,
      may(['get'], VirtualMachineSnapshotContent),
      may(['get'], VirtualMachineInstance),
      may(['get'], Namespace),
    ],
    gauges,
    summarize,
    reconcile: (backup, ctx) => {
      const run = new Run(backup, ctx, settings);
      return pipe(
        run.advance(BACKUP_STAGES),
        cleaningUpAfterFailure(run, cleanUpFailure),
        TE.flatMap(() => maintain(run)),
      );
    },
    finalize: (backup, ctx) => finalize(new Run(backup, ctx, settings)),
  });
}

/** Looks after a backup that is whole. */
function maintain(run: BackupRun): Step<Done> {
  const { ctx, object } = run;
  const warnings = (run.status.warnings ?? []).map(({ message }) => message).join('; ');
  return pipe(
    // First and alone, so that no Job that is slow to go holds up the storage.
    ctx.children.prune(VirtualMachineExport, VirtualMachineSnapshot),
    TE.flatMap(() => allOf([keepManifestCopy(run), ctx.get(BackupStorageLocation, object.spec.storageLocation)])),
    TE.flatMap(([manifestText, location]) =>
      pipe(
        verifyIfAsked(run, manifestText, location?.spec.bucket),
        TE.map(E.flatMap((done) => inItsBucket(run, location?.spec.bucket, done))),
      ),
    ),
    TE.tap((verdict) => (E.isLeft(verdict) ? ctx.children.prune() : nothingToDo)),
    TE.flatMapEither(
      E.bimap(
        (failure) => run.ending(failure),
        (done) => run.ending({ ...done, reason: 'Completed', message: warnings }),
      ),
    ),
  );
}

function inItsBucket({ status }: BackupRun, bucket: string | undefined, done: Done): E.Either<Failure, Done> {
  if (bucket === undefined || bucket === status.bucket) return E.right(done);
  const fix = `; change it back, or copy ${status.folder} there and verify the backup`;
  return E.left({ ...locationChanged(status.bucket, bucket, fix), afterMs: done.afterMs });
}
