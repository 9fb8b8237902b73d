import { conditionOf, isDeleting, OPERATOR_LABEL, s, timestamp } from '@keelson/api';
import { ConfigMap, Job, Service, type Pod } from '@keelson/api/core';
import { OVNCentral, OVNRestore } from '@keelson/api/ovn';
import {
  allOf,
  controller,
  invalid,
  may,
  waiting,
  watched,
  type Context,
  type Controller,
  type Done,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { SUFFIX } from '../central/names.ts';
import { recallImages } from '../central/record.ts';
import { clusterRegistry, FINALIZER, OPERATOR_NAME, type Settings } from '../settings.ts';
import type { Image } from '../workload/image.ts';
import { causeOfFailure, podsOf, resultOf, stateOf } from '../workload/job.ts';
import { decodeJson } from '../workload/json.ts';
import { ANNOTATION_PREFIX, childName } from '../workload/labels.ts';
import { troubleOf } from '../workload/pod.ts';
import { ourPods, podsOfComponent } from '../workload/steps.ts';
import {
  asOwner,
  chooseRebuilds,
  jobName,
  planRestoreJob,
  planSeedService,
  PREPARE_CONTAINER,
  RESTORE_COMPONENT,
} from './plan.ts';

/** Unlike the status, it survives a backup of the cluster, so a restored OVNRestore does not run again. */
const STARTED_ANNOTATION = `${ANNOTATION_PREFIX}/started`;

const records = watched(ConfigMap, { labels: { matchLabels: { [OPERATOR_LABEL]: OPERATOR_NAME } } });
const prepared = s.object({ snapshot: s.string(), safetySnapshot: s.string() });

type Ctx = Context<OVNRestore>;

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
  ctx: Ctx,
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

function start(restore: OVNRestore, central: OVNCentral, settings: Settings, ctx: Ctx): Step<Done> {
  const { namespace, name } = central.metadata;
  const launch = (): Step<Job> =>
    pipe(
      noOtherRestore(restore, ctx),
      TE.flatMapEither(() => chooseRebuilds(restore, central, Date.now())),
      TE.tapIO((rebuilds) => () => ctx.setStatus({ rebuilds: rebuilds.length > 0 ? rebuilds : undefined })),
      TE.flatMap((rebuilds) =>
        pipe(
          databaseImage(central, ctx),
          TE.flatMapEither((image) => planRestoreJob(restore, central, rebuilds, image, settings)),
        ),
      ),
      TE.tap(() => ctx.saveStatus()),
      TE.flatMap(({ body }) => ctx.children.ensure(Job, body.metadata, () => body)),
      TE.tapIO((job) => () => ctx.setStatus({ phase: 'Preparing', startTime: job.metadata.creationTimestamp })),
    );
  return pipe(
    ctx.exclusively(`restore/${namespace}/${name}`, launch),
    TE.flatMap((job) => follow(restore, central, job, ctx)),
  );
}

function noOtherRestore({ metadata, spec }: OVNRestore, ctx: Ctx): Step<unknown> {
  const isUnderWay = (other: OVNRestore): boolean =>
    other.metadata.name !== metadata.name &&
    other.spec.centralRef.name === spec.centralRef.name &&
    (other.status?.phase === 'Preparing' || other.status?.phase === 'Restoring');
  return pipe(
    ctx.list(OVNRestore, metadata.namespace),
    TE.map((restores) => restores.find(isUnderWay)?.metadata.name),
    TE.filterOrElse(
      (other) => other === undefined,
      (other) => waiting('RestoreUnderWay', `waiting for OVNRestore ${other} to end`),
    ),
  );
}

/** A rebuilt database gets the schema of the image that its members run, whatever the spec asks for by now. */
function databaseImage(central: OVNCentral, ctx: Ctx): Step<Image> {
  return pipe(
    ctx.target.get(records, childName(central, SUFFIX.record)),
    TE.flatMapNullable(
      (record) => recallImages(record)?.databases,
      () => waiting('CentralNotReady', `waiting for OVNCentral ${central.metadata.name} to record its image`),
    ),
  );
}

function follow(restore: OVNRestore, central: OVNCentral, job: Job, ctx: Ctx): Step<Done> {
  const marked = restore.metadata.annotations?.[STARTED_ANNOTATION] !== undefined;
  return pipe(
    marked ? TE.right(undefined) : ctx.annotate({ [STARTED_ANNOTATION]: job.metadata.creationTimestamp }),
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
    ctx.setStatus({ phase: 'Completed', completionTime: timestamp() });
    ctx.children.keep(Job, job.metadata);
    return TE.right({ reason: 'Restored', message: `restored ${snapshot ?? 'the snapshot'}` });
  }
  if (state === 'Failed') {
    const untouched = snapshot === undefined && podsOf(job, pods).length > 0;
    return fail(ctx, 'RestoreFailed', `${causeOfFailure(job, pods)}${untouched ? '; nothing was changed' : ''}`);
  }
  if (snapshot === undefined) {
    ctx.setStatus({ phase: 'Preparing', startTime: job.metadata.creationTimestamp });
    return TE.left(
      waiting('Preparing', `checking the snapshot, and saving what it replaces${troubleOf(podsOf(job, pods))}`),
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

function fail(ctx: Ctx, reason: string, message: string): Step<never> {
  ctx.setStatus({ phase: 'Failed', completionTime: timestamp() });
  return TE.left(invalid(reason, message, 0));
}

/** Repeats the verdict. The Job stays for its log, unless its pod would hold back the deletion of the backup claim. */
function rest(restore: OVNRestore, central: OVNCentral | undefined, ctx: Ctx): Step<Done> {
  const { reason = 'RestoreFailed', message = '' } = conditionOf(restore, 'Ready') ?? {};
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
