import { Certificate } from '@keelson/api/cert-manager';
import {
  ConfigMap,
  CronJob,
  Deployment,
  Job,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
} from '@keelson/api/core';
import { OVNCentral, OVNRestore } from '@keelson/api/ovn';
import { VerticalPodAutoscaler } from '@keelson/api/vpa';
import {
  allOf,
  child,
  controller,
  isStale,
  may,
  nothingToDo,
  TARGET_CLUSTER_UNAVAILABLE,
  type Context,
  type Controller,
  type Done,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { clusterRegistry, FINALIZER, type Settings } from '../settings.ts';
import { namedSecrets } from '../shared/client-secret.ts';
import { resolveImage } from '../shared/image.ts';
import { autoscalingStep, failingAs, ourPods } from '../shared/steps.ts';
import { planAutoscalers } from './autoscalers.ts';
import type { Connection } from './clients.ts';
import { DATABASES, perDatabase } from './databases.ts';
import { decide, type Decisions } from './decide.ts';
import { gauges } from './gauges.ts';
import { isRunning } from './members.ts';
import { observe, type Observed } from './observe.ts';
import { backupStep, labelledJobs } from './steps/backup.ts';
import { applyConfiguration, DATABASE_ERROR, databaseStep } from './steps/database.ts';
import { northdStep, relayStep } from './steps/deployments.ts';
import { endpointsStep } from './steps/endpoints.ts';
import { CLUSTER_ID_CONDITION, QUORUM_CONDITION, reportHealth } from './steps/health.ts';
import { SCHEMA_CONDITION, schemaStep } from './steps/schema.ts';
import { tlsStep } from './steps/tls.ts';

/** No watch reports an election or a member's progress, so the members' logs are read on a timer. */
const POLL_MS = { settled: 15_000, unsettled: 4000, creating: 1000 };

export function centralController(settings: Settings): Controller {
  return controller(OVNCentral, {
    owns: [
      child(Secret, { lifetime: 'owner' }),
      Certificate,
      ConfigMap,
      child(PersistentVolumeClaim, { lifetime: 'owner' }),
      Service,
      PodDisruptionBudget,
      StatefulSet,
      Deployment,
      CronJob,
      Job,
      VerticalPodAutoscaler,
    ],
    reads: [namedSecrets, ourPods, labelledJobs, OVNRestore],
    uses: [may(['get'], Pod, { subresource: 'log' }), may(['delete'], Pod)],
    gates: [
      ...['TLS', 'Northbound', 'Southbound', 'Endpoints', 'Northd', 'Relay', 'Backup', 'VPA'].map(
        (step) => `${step}Ready`,
      ),
      SCHEMA_CONDITION,
      QUORUM_CONDITION,
      CLUSTER_ID_CONDITION,
    ],
    readyReasons: { ready: 'AllReady', notReady: 'NotAllReady' },
    target: { registry: clusterRegistry(settings), nameOf: ({ spec }) => spec.targetClusterRef?.name },
    finalizer: FINALIZER,
    gauges,
    reconcile: (central, ctx) => reconcile(central, settings, ctx),
    // Garbage collection would miss the claims and Secrets, which others make. With a finalizer the kit removes them.
    finalize: () => nothingToDo,
  });
}

function reconcile(central: OVNCentral, settings: Settings, ctx: Context<OVNCentral>): Step<Done> {
  return async () => {
    const tls = await tlsStep(central, ctx)();
    // Certificates that were issued once stay mounted, so trouble with the issuer does not stop the care of the rest.
    const neverIssued = central.status?.clientSecretName === undefined;
    if (E.isLeft(tls) && (neverIssued || tls.left.reason === TARGET_CLUSTER_UNAVAILABLE)) return tls;

    const prepared = await prepare(central, settings, ctx)();
    if (E.isLeft(prepared)) return prepared;
    const { observed, decisions } = prepared.right;
    reportHealth(central, decisions, ctx);

    const result = await allOf([TE.fromEither(tls), converge(central, observed, decisions, settings, ctx)])();
    const settled = E.isRight(result) && DATABASES.every(({ id }) => decisions.health[id].status.leader);
    // northd cannot start until each database has reported its creation.
    const creating = DATABASES.some(
      ({ id }) =>
        !decisions.records[id].created && observed.databases[id].members.some(({ pod }) => pod && isRunning(pod)),
    );
    const afterMs = POLL_MS[settled ? 'settled' : creating ? 'creating' : 'unsettled'];
    const message = 'the databases, northd and the backup are running';
    return E.isRight(result) ? E.right({ message, afterMs }) : E.left({ ...result.left, afterMs });
  };
}

/** What both databases depend on, so a failure shows on both. */
function prepare(
  central: OVNCentral,
  settings: Settings,
  ctx: Context<OVNCentral>,
): Step<{ observed: Observed; decisions: Decisions }> {
  const wanted = resolveImage(central.spec.image, 'ovnImage', settings);
  return pipe(
    observe(central, ctx),
    TE.map((observed) => ({ observed, decisions: decide(central, wanted, observed) })),
    TE.tap(({ decisions }) => applyConfiguration(central, decisions, ctx)),
    failingAs(DATABASE_ERROR),
    TE.orElseFirstIOK((failure) => () => {
      if (!isStale(failure)) for (const { title } of DATABASES) ctx.setCondition(`${title}Ready`, false, failure);
    }),
  );
}

/** A database that is short of a member still has its addresses and its clients. */
function converge(
  central: OVNCentral,
  observed: Observed,
  decisions: Decisions,
  settings: Settings,
  ctx: Context<OVNCentral>,
): Step<unknown> {
  return async () => {
    const databases = await allOf(
      DATABASES.map((database) => databaseStep(central, database, observed.databases[database.id], decisions, ctx)),
    )();
    const endpoints = await endpointsStep(central, observed, decisions, ctx)();
    const connection: Connection | undefined = E.isLeft(endpoints)
      ? undefined
      : {
          image: decisions.upgrade.images.clients,
          addresses: perDatabase(({ id }) => endpoints.right[id].internalDbAddress),
          incarnations: perDatabase(({ id }) => decisions.records[id].incarnation),
        };
    return allOf([
      TE.fromEither(databases),
      TE.fromEither(endpoints),
      schemaStep(decisions.upgrade, ctx),
      northdStep(central, connection, ctx),
      relayStep(central, connection, ctx),
      backupStep(central, connection, settings, ctx),
      autoscalingStep(ctx, planAutoscalers(central)),
    ])();
  };
}
