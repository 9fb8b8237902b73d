import { byAge } from '@keelson/api';
import { Job, podsOfJob, type Pod } from '@keelson/api/core';
import type { OVNCentral } from '@keelson/api/ovn';
import {
  allOf,
  index,
  invalid,
  watched,
  type Context,
  type Explanation,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { ImageDefaults } from '../../shared/image.ts';
import { causeOfFailure, resultOf, stateOf } from '../../shared/job.ts';
import { componentKey, labelsOf, OUR_WORKLOADS } from '../../shared/labels.ts';
import { troubleOf } from '../../shared/pod.ts';
import { conditionStep, failingAs, podsOfComponent } from '../../shared/steps.ts';
import { planBackup, planBackupClaim, scheduleOf, SNAPSHOT_CONTAINER } from '../backup.ts';
import type { Connection } from '../clients.ts';
import { SUFFIX } from '../names.ts';
import { NO_ENDPOINTS } from './endpoints.ts';

/** The CronJob makes these, so they are not our children. */
export const labelledJobs = watched(Job, { labels: OUR_WORKLOADS });
const jobsByComponent = index(labelledJobs, ({ metadata }) => [componentKey(metadata.namespace, metadata.labels)]);

export function backupStep(
  central: OVNCentral,
  connection: Connection | undefined,
  defaults: ImageDefaults,
  ctx: Context<OVNCentral>,
): Step<unknown> {
  if (!connection) return conditionStep(ctx, 'BackupReady', TE.left(NO_ENDPOINTS));
  const runs = allOf([
    ctx.target.lookup(jobsByComponent, componentKey(central.metadata.namespace, labelsOf(central, SUFFIX.backup))),
    podsOfComponent(ctx.target, central, SUFFIX.backup),
    ctx.children.apply(planBackup(central, connection, defaults)),
  ]);
  const work = pipe(
    allOf([
      pipe(runs, failingAs('BackupError')),
      pipe(ctx.children.apply(planBackupClaim(central)), TE.mapLeft(claimFailure)),
    ]),
    TE.flatMapEither(([[jobs, pods]]) => {
      const succeeded = jobs.toSorted(byAge).findLast((job) => stateOf(job) === 'Succeeded');
      const lastSnapshot = succeeded && resultOf(succeeded, pods, SNAPSHOT_CONTAINER);
      if (lastSnapshot) ctx.setStatus({ lastSnapshot });
      return judgeRuns(central, jobs, pods);
    }),
  );
  return conditionStep(ctx, 'BackupReady', work);
}

/** A claim that cannot shrink is refused as invalid, and one whose class cannot grow as forbidden. */
function claimFailure(failure: Failure): Failure {
  const { code, message = '' } = failure.apiError ?? {};
  if (code !== 422 && !(code === 403 && message.includes('resize'))) return { ...failure, reason: 'BackupError' };
  return invalid(
    'BackupPVCInvalid',
    `set spec.backup.storage back to what the claim has: ${message.split('\n')[0]}`,
    60_000,
  );
}

function judgeRuns(central: OVNCentral, jobs: readonly Job[], pods: readonly Pod[]): E.Either<Failure, Explanation> {
  const newest = jobs.toSorted(byAge).findLast((job) => stateOf(job) !== 'Running');
  const failed =
    newest && stateOf(newest) === 'Failed'
      ? `Job ${newest.metadata.name} failed: ${causeOfFailure(newest, pods)}`
      : undefined;
  if (central.spec.backup?.suspend) {
    return E.right({
      reason: 'BackupSuspended',
      message: `spec.backup.suspend is set${failed ? `; before that, ${failed}` : ''}`,
    });
  }
  if (failed) return E.left(invalid('BackupJobFailed', failed));
  const trouble = troubleOf(jobs.filter((job) => stateOf(job) === 'Running').flatMap((job) => podsOfJob(job, pods)));
  return E.right({
    reason: 'BackupScheduled',
    message: `snapshots are taken on the schedule ${scheduleOf(central)}${trouble}`,
  });
}
