import { ConfigMap, DaemonSet, Job, Node, Secret } from '@keelson/api/core';
import { OVNCentral, OVNChassis } from '@keelson/api/ovn';
import { VerticalPodAutoscaler } from '@keelson/api/vpa';
import {
  allOf,
  child,
  controller,
  listed,
  may,
  nothingToDo,
  recover,
  waiting,
  WAITING_FOR_CHILDREN,
  type Context,
  type Controller,
  type Done,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { clusterRegistry, FINALIZER, type Settings } from '../settings.ts';
import { planAutoscaler } from '../shared/autoscaler.ts';
import { namedSecrets } from '../shared/client-secret.ts';
import { resolveImage, type Image } from '../shared/image.ts';
import { childMeta } from '../shared/labels.ts';
import { autoscalingStep, conditionStep, failingAs, ourPods } from '../shared/steps.ts';
import { CONTROLLER, OVS, planController, planOvs } from './daemonsets.ts';
import { TASK_ANNOTATION } from './jobs.ts';
import { linkTo, type Link } from './link.ts';
import { planMaintenance } from './maintenance.ts';
import { observe, type Observed } from './observe.ts';
import { planRoster } from './roster.ts';
import { centralStep } from './steps/central.ts';
import { daemonSetStep } from './steps/daemonsets.ts';
import { maintenanceStep } from './steps/maintenance.ts';
import { applyClaims, applyRoster, judgeRoster, nodeMetadata } from './steps/nodes.ts';

/** How long a deletion waits for the chassis rows to go, before it leaves them behind. */
const DEREGISTER_WITHIN_MS = 10 * 60_000;

type Ctx = Context<OVNChassis>;

export function chassisController(settings: Settings): Controller {
  const imageOf = ({ spec }: OVNChassis): Image => resolveImage(spec.image, 'ovnImage', settings);
  const jobs = child(Job, {
    replaceWhen: (live, wanted) =>
      live.metadata.annotations?.[TASK_ANNOTATION] !== wanted.metadata.annotations?.[TASK_ANNOTATION],
  });
  return controller(OVNChassis, {
    owns: [Secret, ConfigMap, DaemonSet, jobs, VerticalPodAutoscaler],
    reads: [OVNCentral, nodeMetadata, ourPods, namedSecrets],
    uses: [may(['patch'], Node)],
    gates: ['Central', 'Nodes', 'OVS', 'Controller', 'Maintenance', 'VPA'].map((step) => `${step}Ready`),
    readyReasons: { ready: 'AllReady', notReady: 'NotAllReady' },
    target: { registry: clusterRegistry(settings), nameOf: ({ spec }) => spec.targetClusterRef?.name },
    finalizer: FINALIZER,
    reconcile: (chassis, ctx) =>
      pipe(
        centralStep(chassis, ctx),
        TE.flatMap((link) => converge(chassis, imageOf(chassis), link, ctx)),
      ),
    finalize: (chassis, ctx) =>
      pipe(
        ctx.children.teardown(DaemonSet),
        recover(WAITING_FOR_CHILDREN, nothingToDo),
        TE.flatMap(() => observe(chassis, ctx)),
        TE.tap((observed) => deregister(chassis, imageOf(chassis), observed, ctx)),
        TE.flatMap(({ nodes }) => applyClaims(chassis, nodes, [], ctx)),
      ),
  });
}

function converge(chassis: OVNChassis, image: Image, link: Link, ctx: Ctx): Step<Done> {
  return async () => {
    const seen = await pipe(observe(chassis, ctx), failingAs('NodeListError'))();
    if (E.isLeft(seen)) return pipe(conditionStep(ctx, 'NodesReady', TE.left(seen.left)), TE.as({}))();
    const observed = seen.right;
    const roster = planRoster(chassis, observed.nodes, observed.controlled);
    const maintenance = planMaintenance(chassis, roster.nodes, { ...observed, image, link });

    const applied = await applyRoster(chassis, observed.nodes, maintenance.nodes, ctx)();
    const nodesStep = conditionStep(
      ctx,
      'NodesReady',
      TE.fromEither(E.flatMap(applied, () => judgeRoster(chassis, roster))),
    );
    if (E.isLeft(applied)) return pipe(nodesStep, TE.as({}))();
    ctx.setStatus({ nodes: maintenance.nodes });

    const nodes = roster.nodes.filter(({ leaving }) => !leaving).length;
    const daemonSets = pipe(
      allOf([
        daemonSetStep('OVSReady', { draft: planOvs(chassis, image), pods: observed.ovsPods, nodes }, ctx),
        daemonSetStep(
          'ControllerReady',
          { draft: planController(chassis, image, link), pods: observed.controllerPods, nodes },
          ctx,
        ),
      ]),
      TE.tapIO(() => () => ctx.setStatus(nodes > 0 ? { installedImage: image.image } : {})),
    );
    const autoscalers = [OVS, CONTROLLER].flatMap((component) =>
      planAutoscaler(DaemonSet, childMeta(chassis, component), chassis.spec.verticalAutoscaling),
    );
    return pipe(
      allOf([
        nodesStep,
        daemonSets,
        maintenanceStep(maintenance, observed.jobPods, ctx),
        autoscalingStep(ctx, autoscalers),
      ]),
      TE.as({ message: 'every node is connected' }),
    )();
  };
}

/** Every node leaves, as it would on its own. A central that is gone or down never holds the deletion for good. */
function deregister(chassis: OVNChassis, image: Image, observed: Observed, ctx: Ctx): Step<unknown> {
  const roster = planRoster(chassis, observed.nodes, observed.controlled).nodes;
  const remainingMs = Date.parse(chassis.metadata.deletionTimestamp ?? '') + DEREGISTER_WITHIN_MS - Date.now();
  const abandon = (why: string): Step<void> =>
    TE.fromIO(() =>
      ctx.event(
        'Warning',
        'ChassisRowsAbandoned',
        `the chassis of ${listed(roster.map(({ name }) => name))} stay in the Southbound database: ${why}`,
      ),
    );

  const leave = (link: Link): Step<unknown> => {
    const plan = planMaintenance(chassis, roster, { ...observed, image, link });
    ctx.setStatus({ nodes: plan.nodes });
    if (plan.nodes.length === 0) return nothingToDo;
    return pipe(
      applyClaims(chassis, observed.nodes, plan.nodes, ctx),
      TE.flatMap(() => maintenanceStep(plan, observed.jobPods, ctx)),
      TE.flatMap(() =>
        TE.left(waiting('RemovingChassis', `removing the chassis of ${listed(plan.nodes.map(({ name }) => name))}`)),
      ),
      TE.orElse((failure) => {
        // No Job can start in a namespace that is being deleted, and the central goes with it anyway.
        if (failure.message.includes('being terminated')) return nothingToDo;
        return remainingMs > 0 ? TE.left({ ...failure, afterMs: remainingMs }) : abandon(failure.message);
      }),
    );
  };

  if (roster.length === 0) return nothingToDo;
  return pipe(
    ctx.get(OVNCentral, chassis.spec.centralRef.name),
    TE.flatMap((central) =>
      pipe(
        linkTo(chassis, central),
        E.match(({ reason, message }) => (reason === 'CentralNotFound' ? nothingToDo : abandon(message)), leave),
      ),
    ),
  );
}
