import { conditionOf, decodeJson, s, timestamp } from '@keelson/api';
import { Job, podsOfJob, type Pod } from '@keelson/api/core';
import type { OVNCentral, OVNRestore } from '@keelson/api/ovn';
import {
  invalid,
  nothingToDo,
  waiting,
  type Context,
  type Done,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { causeOfFailure, resultOf, stateOf } from '../shared/job.ts';
import { ANNOTATION_PREFIX } from '../shared/labels.ts';
import { troubleOf } from '../shared/pod.ts';
import { podsOfComponent } from '../shared/steps.ts';
import { asOwner, jobName, planSeedService, PREPARE_CONTAINER, RESTORE_COMPONENT } from './plan.ts';

/** Unlike the status, it survives a backup of the cluster, so a restored OVNRestore does not run again. */
export const STARTED_ANNOTATION = `${ANNOTATION_PREFIX}/started`;
/** Set once. Ready repeats it, but may show a passing error in between. */
const VERDICT_CONDITION = 'Restored';

const prepared = s.object({ snapshot: s.string(), safetySnapshot: s.string() });

type Ctx = Context<OVNRestore>;

export function follow(restore: OVNRestore, central: OVNCentral, job: Job, ctx: Ctx): Step<Done> {
  const marked = restore.metadata.annotations?.[STARTED_ANNOTATION] !== undefined;
  return pipe(
    marked ? nothingToDo : ctx.annotate({ [STARTED_ANNOTATION]: job.metadata.creationTimestamp }),
    TE.flatMap(() => podsOfComponent(ctx.target, asOwner(restore), RESTORE_COMPONENT)),
    TE.flatMap((pods) => judge(restore, central, job, pods, ctx)),
  );
}

function judge(restore: OVNRestore, central: OVNCentral, job: Job, pods: readonly Pod[], ctx: Ctx): Step<Done> {
  const result = decodeJson(prepared, resultOf(job, pods, PREPARE_CONTAINER));
  if (result) ctx.setStatus({ snapshot: result.snapshot, safetySnapshot: result.safetySnapshot || undefined });
  const snapshot = result?.snapshot ?? restore.status?.snapshot;
  const state = stateOf(job);

  if (state === 'Succeeded') {
    const verdict = { reason: 'Restored', message: `restored ${snapshot ?? 'the snapshot'}` };
    ctx.setStatus({ phase: 'Completed', completionTime: timestamp() });
    ctx.setCondition(VERDICT_CONDITION, true, verdict);
    ctx.children.keep(Job, job.metadata);
    return TE.right(verdict);
  }
  if (state === 'Failed') {
    const untouched = snapshot === undefined && podsOfJob(job, pods).length > 0;
    return fail(ctx, 'RestoreFailed', `${causeOfFailure(job, pods)}${untouched ? '; nothing was changed' : ''}`);
  }
  if (snapshot === undefined) {
    ctx.setStatus({ phase: 'Preparing', startTime: job.metadata.creationTimestamp });
    return TE.left(
      waiting('Preparing', `checking the snapshot, and saving what it replaces${troubleOf(podsOfJob(job, pods))}`),
    );
  }
  // This phase is what lets the OVNCentral stop the members of a database that is to be rebuilt.
  ctx.setStatus({ phase: 'Restoring' });
  const rebuilt = restore.status?.rebuilds?.map(({ database }) => database) ?? [];
  const rebuilding = rebuilt.length > 0 ? `, and rebuilding ${rebuilt.join(' and ')}` : '';
  return pipe(
    ctx.children.applyAll(rebuilt.length > 0 ? [planSeedService(restore, central)] : []),
    TE.flatMap(() => TE.left(waiting('Restoring', `restoring ${snapshot}${rebuilding}`))),
  );
}

export function fail(ctx: Ctx, reason: string, message: string): Step<never> {
  ctx.setStatus({ phase: 'Failed', completionTime: timestamp() });
  ctx.setCondition(VERDICT_CONDITION, false, { reason, message });
  return TE.left(invalid(reason, message, 0));
}

/** Repeats the verdict. The Job stays for its log, unless its pod would hold back the deletion of the backup claim. */
export function rest(restore: OVNRestore, central: OVNCentral | undefined, ctx: Ctx): Step<Done> {
  const { reason = 'RestoreFailed', message = '' } = conditionOf(restore, VERDICT_CONDITION) ?? {};
  if (central) ctx.children.keep(Job, { name: jobName(restore) });
  const verdict =
    restore.status?.phase === 'Completed'
      ? TE.right<Failure, Done>({ reason, message })
      : TE.left(invalid(reason, message));
  return pipe(
    ctx.children.prune(),
    TE.flatMap(() => verdict),
  );
}
