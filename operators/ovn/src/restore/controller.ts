import { isDeleting } from '@keelson/api';
import { Job, Service } from '@keelson/api/core';
import { OVNCentral, OVNRestore } from '@keelson/api/ovn';
import {
  allOf,
  controller,
  may,
  waiting,
  type Context,
  type Controller,
  type Done,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { clusterRegistry, FINALIZER, type Settings } from '../settings.ts';
import { ourPods } from '../shared/steps.ts';
import { fail, follow, rest, STARTED_ANNOTATION } from './follow.ts';
import { jobName } from './plan.ts';
import { records, start } from './start.ts';

export function restoreController(settings: Settings): Controller {
  return controller(OVNRestore, {
    owns: [Service, Job],
    reads: [OVNCentral, ourPods, records],
    uses: [may(['patch'], OVNRestore)],
    target: { registry: clusterRegistry(settings), nameOf: ({ status }) => status?.targetCluster },
    finalizer: FINALIZER,
    reconcile: (restore, ctx) =>
      pipe(
        allOf([ctx.get(OVNCentral, restore.spec.centralRef.name), ctx.children.list(Job)]),
        TE.flatMap(([found, [job]]) =>
          advance(restore, found && !isDeleting(found) ? found : undefined, job, settings, ctx),
        ),
      ),
  });
}

function advance(
  restore: OVNRestore,
  central: OVNCentral | undefined,
  job: Job | undefined,
  settings: Settings,
  ctx: Context<OVNRestore>,
): Step<Done> {
  const { phase, targetCluster } = restore.status ?? {};
  if (phase === 'Completed' || phase === 'Failed') return rest(restore, central, ctx);
  const started = job !== undefined || restore.metadata.annotations?.[STARTED_ANNOTATION] !== undefined;
  if (started && !central)
    return fail(ctx, 'CentralNotFound', `OVNCentral ${restore.spec.centralRef.name} was deleted during the restore`);
  if (job && central) return follow(restore, central, job, ctx);
  if (started)
    return fail(
      ctx,
      'JobLost',
      `this restore has run, and Job ${jobName(restore)} is gone with its result; to restore again, create a new OVNRestore`,
    );

  ctx.setStatus({ phase: 'Pending' });
  if (!central) return TE.left(waiting('CentralNotFound', `waiting for OVNCentral ${restore.spec.centralRef.name}`));
  if (central.spec.targetClusterRef?.name === targetCluster) return start(restore, central, settings, ctx);
  ctx.setStatus({ targetCluster: central.spec.targetClusterRef?.name });
  return TE.left(waiting('Starting', "connecting to the OVNCentral's cluster", 0));
}
