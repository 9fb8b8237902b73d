import { VMBackup, VMRestore } from '@keelson/api/backup';
import { DataVolume } from '@keelson/api/cdi';
import { ConfigMap, Job, StorageClass } from '@keelson/api/core';
import { VirtualMachine } from '@keelson/api/kubevirt';
import {
  allOf,
  child,
  controller,
  ifNotInstalled,
  may,
  nothingToDo,
  type Controller,
  type Done,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { TRANSFER_NEEDS } from '../jobs/transfer.ts';
import { LOCATION_READS } from '../location/resolve.ts';
import type { Settings } from '../settings.ts';
import { cleaningUpAfterFailure, Run, summarize } from '../shared/run.ts';
import { claimsOf, knownVms } from '../shared/virtual-machines.ts';
import { RESTORE_STAGES } from './stages.ts';
import type { RestoreRun } from './target.ts';

export function restoreController(settings: Settings): Controller {
  return controller(VMRestore, {
    owns: [child(DataVolume, { lifetime: 'independent', propagation: 'Foreground' }), ...TRANSFER_NEEDS.owns],
    reads: [...LOCATION_READS, ...TRANSFER_NEEDS.reads, VMBackup, knownVms, StorageClass],
    uses: [...TRANSFER_NEEDS.uses, may(['create'], VirtualMachine)],
    gauges: [
      {
        name: 'keelson_restore_failed',
        help: '1 for each VMRestore that failed.',
        labelNames: ['reason'],
        samples: ({ status }) => (status?.failure ? [{ value: 1, labels: { reason: status.failure.reason } }] : []),
      },
    ],
    summarize,
    reconcile: (restore, ctx) => {
      const run = new Run(restore, ctx, settings);
      return pipe(
        run.advance(RESTORE_STAGES),
        cleaningUpAfterFailure(run, cleanUpFailure),
        TE.map(() =>
          run.ending<Done>({
            reason: 'Completed',
            message: `VirtualMachine ${restore.spec.targetVMName} was created, halted`,
          }),
        ),
      );
    },
    finalize: (restore, ctx) =>
      restore.status?.completionTime ? nothingToDo : discardDisks(new Run(restore, ctx, settings)),
  });
}

function cleanUpFailure(run: RestoreRun): Step<unknown> {
  run.set({ vmManifest: undefined });
  return allOf([run.ctx.children.teardown(Job, ConfigMap), discardDisks(run)]);
}

/** By name, because an earlier VMRestore of the same name may have made others. A disk that any VM uses stays. */
function discardDisks({ ctx, object, status }: RestoreRun): Step<unknown> {
  const { namespace } = object.metadata;
  return pipe(
    ctx.children.list(DataVolume),
    ifNotInstalled([]),
    TE.map((volumes) =>
      volumes.map(({ metadata }) => metadata.name).filter((name) => status.dataVolumes?.includes(name)),
    ),
    TE.flatMap((names): Step<unknown> => {
      if (names.length === 0) return nothingToDo;
      return pipe(
        ctx.call((client) => client.list(VirtualMachine, { namespace })),
        TE.map((vms) => new Set(vms.flatMap(({ spec }) => claimsOf(spec)))),
        TE.flatMap((used) =>
          allOf(names.filter((name) => !used.has(name)).map((name) => ctx.children.remove(DataVolume, { name }))),
        ),
      );
    }),
  );
}
