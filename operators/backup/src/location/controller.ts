import { BackupStorageLocation, VMBackup } from '@keelson/api/backup';
import { ConfigMap } from '@keelson/api/core';
import { controller, may, type Context, type Controller } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { TRANSFER_NEEDS } from '../jobs/transfer.ts';
import type { Settings } from '../settings.ts';
import { unrestorableBecause } from './destination.ts';
import { importBackups } from './import.ts';
import { LOCATION_READS, resolveLocation } from './resolve.ts';

export function locationController(settings: Settings): Controller {
  return controller(BackupStorageLocation, {
    owns: TRANSFER_NEEDS.owns,
    reads: [...LOCATION_READS, ...TRANSFER_NEEDS.reads, VMBackup],
    uses: [...TRANSFER_NEEDS.uses, may(['create'], VMBackup), may(['create'], ConfigMap)],
    summarize: ({ phase, message }) => ({ phase, message: message || undefined }),
    reconcile: (location, ctx) => {
      reportRestorability(location, ctx);
      return pipe(
        resolveLocation(ctx, location),
        TE.flatMap((destination) => importBackups({ location, destination, ctx, settings })),
        TE.map((done) => ({ ...done, message: unrestorableBecause(location.spec) })),
      );
    },
  });
}

function reportRestorability({ spec, status }: BackupStorageLocation, ctx: Context<BackupStorageLocation>): void {
  const message = unrestorableBecause(spec);
  if (message === undefined) return ctx.removeCondition('Restorable');
  const reason = 'VerificationSkipped';
  ctx.setCondition('Restorable', false, { reason, message });
  if (!status?.conditions?.some(({ type }) => type === 'Restorable')) ctx.event('Warning', reason, message);
}
