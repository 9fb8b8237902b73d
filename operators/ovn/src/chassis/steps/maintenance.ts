import { Job, type Pod } from '@keelson/api/core';
import type { OVNChassis } from '@keelson/api/ovn';
import {
  CHILD_TERMINATING,
  invalid,
  listed,
  nothingToDo,
  recover,
  type Context,
  type Explanation,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { causeOfFailure } from '../../shared/job.ts';
import { conditionStep, failingAs } from '../../shared/steps.ts';
import { NODE_ANNOTATION } from '../jobs.ts';
import type { Maintenance } from '../maintenance.ts';

const FINISHED = {
  apply: ['NodeSettingsApplied', 'has its new settings'],
  evacuate: ['GatewayEvacuated', 'no longer hosts gateway ports'],
  'chassis-del': ['ChassisDeleted', 'has left the Southbound database'],
} as const;

export function maintenanceStep(plan: Maintenance, jobPods: readonly Pod[], ctx: Context<OVNChassis>): Step<unknown> {
  const work = pipe(
    // A finished Job is deleted only once the status has its result.
    plan.finished.length > 0 ? ctx.saveStatus() : nothingToDo,
    TE.tapIO(() => () => {
      for (const { task, node } of plan.finished)
        ctx.event('Normal', FINISHED[task][0], `node ${node} ${FINISHED[task][1]}`);
    }),
    TE.flatMap(() => pipe(ctx.children.applyAll(plan.jobs), recover(CHILD_TERMINATING, TE.right([])))),
    TE.flatMap(() => ctx.children.prune(Job)),
    failingAs('MaintenanceError'),
    TE.flatMapEither(() => judge(plan, jobPods)),
  );
  return conditionStep(ctx, 'MaintenanceReady', work);
}

function judge({ jobs, failed, deferred }: Maintenance, jobPods: readonly Pod[]): E.Either<Failure, Explanation> {
  const [first] = failed;
  if (first) {
    const { name, annotations } = first.metadata;
    const others = failed.length > 1 ? `; ${failed.length - 1} more failed` : '';
    const message = `Job ${name} for node ${annotations?.[NODE_ANNOTATION]} failed: ${causeOfFailure(first, jobPods)}; delete it to try again${others}`;
    return E.left(invalid('MaintenanceJobFailed', message));
  }
  if (jobs.length > 0)
    return E.right({
      reason: 'MaintenanceRunning',
      message: `running ${listed(jobs.map(({ body }) => body.metadata.name))}`,
    });
  if (deferred.length > 0)
    return E.right({ reason: 'MaintenanceDeferred', message: `waiting for ${listed(deferred)}` });
  return E.right({ reason: 'MaintenanceIdle', message: 'every node has its settings' });
}
