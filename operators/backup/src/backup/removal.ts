import { conditionOf, isDeleting } from '@keelson/api';
import { VMBackup, VMRestore } from '@keelson/api/backup';
import { ConfigMap, Job, Namespace } from '@keelson/api/core';
import { VirtualMachineExport, VirtualMachineSnapshot } from '@keelson/api/kubevirt';
import { allOf, nothingToDo, untilNone, waiting, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { identity, pipe } from 'fp-ts/lib/function.js';
import { retryLater } from '../jobs/transfer.ts';
import { within } from '../shared/deadline.ts';
import { childName } from '../shared/names.ts';
import { transfer, type BackupRun } from './run.ts';

/** Set once removal has ended, either way, so that it is not begun again. */
const OBJECTS_REMOVED = 'ObjectsRemoved';
/** The store has refused the location as it is, so asking again changes nothing. */
const REFUSALS = ['InvalidCredentials', 'AccessDenied', 'UntrustedEndpoint', 'WrongRegion'];

function releaseSnapshot({ ctx }: BackupRun): Step<void> {
  return ctx.children.teardown(VirtualMachineExport, VirtualMachineSnapshot);
}

function stopUpload({ ctx, object }: BackupRun): Step<void> {
  return ctx.children.remove(Job, { name: childName(object.metadata, 'upload') });
}

export function cleanUpFailure(run: BackupRun): Step<unknown> {
  const { ctx, status } = run;
  const { failure, partialObjects } = status;
  const persist = !REFUSALS.includes(failure?.reason ?? '');
  const bucket = pipe(
    stopUpload(run),
    TE.flatMap(() => (partialObjects ? removeObjects(run, failure?.time ?? '', persist) : nothingToDo)),
    TE.flatMap(() => ctx.children.teardown(Job, ConfigMap)),
  );
  return allOf([releaseSnapshot(run), bucket]);
}

/** The kit removes the children afterwards. */
export function finalize(run: BackupRun): Step<unknown> {
  const { object, status } = run;
  const { deletionTimestamp = '' } = object.metadata;
  const whole = status.completionTime !== undefined;
  const doomed = whole ? object.spec.deletionPolicy === 'Delete' : status.partialObjects !== undefined;
  return pipe(
    untilUnused(run),
    TE.flatMap(() => stopUpload(run)),
    TE.flatMap(() => (doomed ? mustStay(run) : TE.right(true))),
    TE.flatMap((stays) => (stays ? nothingToDo : removeObjects(run, deletionTimestamp, whole))),
  );
}

/** Only a restore that has begun to read holds the backup, and each of its stages has a deadline. */
function untilUnused({ ctx, object: { metadata } }: BackupRun): Step<unknown> {
  const reads = (restore: VMRestore): boolean =>
    restore.spec.backupName === metadata.name &&
    !isDeleting(restore) &&
    !restore.status?.failure &&
    ['Verifying', 'Importing', 'CreatingVM'].includes(restore.status?.progress?.stage ?? '');
  return pipe(
    ctx.list(VMRestore, metadata.namespace),
    TE.map((restores) => restores.filter(reads).map((restore) => restore.metadata.name)),
    TE.flatMap((names) => untilNone(names, (shown) => waiting('InUse', `waiting for VMRestore ${shown} to end`))),
  );
}

/** Losing a namespace is what backups are for. And two VMBackups can stand for one backup. */
function mustStay({ ctx, object: { metadata }, status }: BackupRun): Step<boolean> {
  return pipe(
    allOf([
      ctx.call((client) => client.get(Namespace, { name: metadata.namespace })),
      ctx.list(VMBackup, metadata.namespace),
    ]),
    TE.map(
      ([namespace, backups]) =>
        !namespace ||
        isDeleting(namespace) ||
        backups.some((other) => other.status?.folder === status.folder && !isDeleting(other)),
    ),
  );
}

/** Succeeds when the objects are gone, or when it has given up and said so. */
function removeObjects(run: BackupRun, since: string, persist: boolean): Step<void> {
  const { object, ctx, settings, status } = run;
  if (conditionOf(object, OBJECTS_REMOVED)) return nothingToDo;
  const { folder = '', partialObjects: diskKeys = [] } = status;
  const name = childName(object.metadata, 'remove');
  const seconds = persist ? settings.stageTimeoutSeconds : settings.startTimeoutSeconds;
  const escape = status.completionTime ? ' (spec.deletionPolicy: Retain ends this wait)' : '';
  return pipe(
    transfer(run, name, { remove: { folder, diskKeys } }),
    persist ? retryLater(ctx, name) : identity,
    within({ since, seconds, reason: 'RemovalTimedOut' }),
    TE.matchE(
      (failure): Step<void> => {
        if (failure.type !== 'Invalid')
          return TE.left({ ...failure, message: `removing ${folder}: ${failure.message}${escape}` });
        const message = `whatever was written to ${folder} is still there: ${failure.message}`;
        ctx.setCondition(OBJECTS_REMOVED, false, { reason: failure.reason, message });
        ctx.event('Warning', 'ObjectsNotRemoved', message);
        return ctx.saveStatus();
      },
      () => {
        ctx.setCondition(OBJECTS_REMOVED, true, { reason: 'Removed', message: `nothing is left in ${folder}` });
        run.set({ partialObjects: undefined });
        return ctx.saveStatus();
      },
    ),
  );
}
