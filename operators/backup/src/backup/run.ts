import type { Kind, KubeObject } from '@keelson/api';
import type { VMBackup } from '@keelson/api/backup';
import type { Step } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Outcome, Work } from '../format/protocol.ts';
import { runTransfer, type Transfer } from '../jobs/transfer.ts';
import { destinationOf } from '../location/resolve.ts';
import type { Run } from '../shared/run.ts';

export type BackupRun = Run<VMBackup>;

/** A child that must not be made again if it has gone. */
export function existing<T extends KubeObject>({ ctx }: BackupRun, kind: Kind<T>, name = ''): Step<T | undefined> {
  return pipe(
    ctx.children.list(kind),
    TE.map((children) => children.find(({ metadata }) => metadata.name === name && !metadata.deletionTimestamp)),
  );
}

/** Runs a Job against the backup's location. */
export function transfer(
  { object, ctx, settings }: BackupRun,
  name: string,
  work: Work,
  options: Partial<Pick<Transfer, 'seconds' | 'tokenSecret' | 'meter'>> = {},
): Step<Outcome> {
  return pipe(
    destinationOf(ctx, object.spec.storageLocation),
    TE.flatMap((destination) =>
      runTransfer(ctx, settings, { name, destination, work, seconds: settings.stageTimeoutSeconds, ...options }),
    ),
  );
}
