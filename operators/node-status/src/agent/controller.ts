import { conditionOf } from '@keelson/api';
import { RouterNodeConfigurationStatus } from '@keelson/api/node-status';
import {
  attempt,
  controller,
  nothingToDo,
  OWN_NAMESPACE,
  watched,
  type Context,
  type Controller,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { reportOf, type Report } from '../plan/report.ts';
import type { NodeRouter } from '../router/node-router.ts';
import type { Heartbeat } from './heartbeat.ts';
import { INPUT_READS, readInputs } from './inputs.ts';

export interface AgentParts {
  readonly nodeName: string;
  readonly router: Pick<NodeRouter, 'converge'>;
  readonly heartbeat: Heartbeat;
  readonly resyncSeconds: number;
  readonly configNamespaces: readonly string[];
}

type Status = RouterNodeConfigurationStatus;

function announceNewFailures(stored: Status, { failedResources = [] }: Report, ctx: Context<Status>): void {
  const known = new Set(stored.status?.failedResources?.map(({ uid, message }) => `${uid} ${message}`));
  for (const { kind, name, uid, reason, message } of failedResources) {
    if (!known.has(`${uid} ${message}`)) ctx.log.warn({ resource: `${kind}/${name}`, reason }, message);
  }
}

/** Writes nothing when the stored status already says the same. */
function publish(stored: Status, report: Report, heartbeat: Heartbeat, ctx: Context<Status>): Step<void> {
  const { ready, explanation, appliedResources, failedResources } = report;
  const wasGivenUp = (conditionOf(stored, 'Ready')?.status ?? 'Unknown') === 'Unknown';
  return pipe(
    // Without a fresh Lease, the operator would withdraw the status again at once.
    wasGivenUp ? ctx.call((client) => heartbeat.renew(client, ctx.operatorNamespace)) : nothingToDo,
    TE.flatMap(() => {
      ctx.setCondition('Ready', ready, explanation);
      ctx.setCondition('Degraded', !ready, explanation);
      ctx.setStatus({ appliedResources, failedResources, observedGeneration: stored.metadata.generation });
      return ctx.saveStatus();
    }),
    TE.map(() => announceNewFailures(stored, report, ctx)),
  );
}

/** Its one object is this node's status. */
export function routerController({
  nodeName,
  router,
  heartbeat,
  resyncSeconds,
  configNamespaces,
}: AgentParts): Controller {
  const ownStatus = watched(RouterNodeConfigurationStatus, {
    namespace: OWN_NAMESPACE,
    fields: { 'metadata.name': nodeName },
  });
  const afterMs = resyncSeconds * 1000;
  return controller(ownStatus, {
    name: 'router',
    status: 'fields',
    reads: INPUT_READS,
    reconcile: (status, ctx) => async () => {
      const result = await pipe(
        readInputs(status, configNamespaces, ctx),
        TE.tapIO(
          ({ nodeUid }) =>
            () =>
              heartbeat.passBegan(nodeUid),
        ),
        TE.flatMap(({ resources, facts }) => attempt(() => router.converge(resources, facts, ctx.log))),
        TE.flatMap((outcome) => publish(status, reportOf(outcome, nodeName), heartbeat, ctx)),
      )();
      heartbeat.passEnded(E.isRight(result));
      ctx.log.debug({ published: E.isRight(result) }, 'pass ended');
      return pipe(
        result,
        E.bimap(
          (failure) => ({ ...failure, afterMs }),
          () => ({ afterMs }),
        ),
      );
    },
  });
}
