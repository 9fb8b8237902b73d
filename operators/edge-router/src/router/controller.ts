import { isDeleting, keyOf, type KubeObject } from '@keelson/api';
import { ConfigMap, Pod, PodDisruptionBudget, Role, RoleBinding, ServiceAccount, StatefulSet } from '@keelson/api/core';
import { AZEdgeRouter } from '@keelson/api/edge-router';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import {
  allOf,
  controller,
  ifNotInstalled,
  ignoring,
  may,
  untilNone,
  waiting,
  type Context,
  type Controller,
  type Done,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { vpcsByRouter } from '../native-vpc/controller.ts';
import { requireAdmin, type Settings } from '../settings.ts';
import { whenRolledOut } from '../shared/frr-pod.ts';
import { northboundSecret, removeBfd, tendBfd } from './bfd.ts';
import { routerGauges } from './gauges.ts';
import { conditionsOf, CONFIG_VALID, nodes, whenApplied, whenLinked, whenRoomy } from './health.ts';
import { findApiServers, MANAGEMENT_READS, managementOf, type Management } from './management.ts';
import { attachmentsOf, hotPlug, vpcNics } from './nics.ts';
import { resolve, type Resolution } from './resolve.ts';
import { transitLinkOf } from './transit.ts';
import { forwardingOf } from './vpc-routes.ts';
import { podSupport, routerStatefulSet } from './workload.ts';
import { observe, podsOf, WORLD_READS, type World } from './world.ts';

type Ctx = Context<AZEdgeRouter>;

interface Plan {
  readonly world: World;
  readonly resolution: Resolution;
  readonly management: E.Either<Failure, Management>;
  readonly applied: E.Either<Failure, void>;
}

/** Two routers can share a VPC or a VLAN, so they decide one at a time, and store the decision before acting on it. */
function decide(router: AZEdgeRouter, ctx: Ctx, settings: Settings): Step<Plan> {
  return ctx.exclusively('transit', () =>
    pipe(
      allOf([observe(router, ctx, settings), findApiServers(ctx), ctx.list(nodes)]),
      TE.map(([world, apiServers, allNodes]) => {
        const resolution = resolve(router, world);
        const forwarding = forwardingOf(router, resolution, world.pods);
        const management = managementOf(router, world, apiServers, settings);
        ctx.setStatus({
          ...resolution.status,
          ...forwarding,
          ...(E.isRight(management) && management.right.proxy),
          readyReplicas: world.statefulSet?.status?.readyReplicas ?? 0,
        });
        for (const [type, finding] of Object.entries(conditionsOf(router, resolution, world.pods, allNodes))) {
          ctx.setCondition(type, finding.holds, finding);
        }
        return { world, resolution, management, applied: whenApplied(forwarding.replicas) };
      }),
    ),
  );
}

/** Multus needs an attachment in order to take its interface away, so a link stays until no pod has it. */
function convergeLinks({ metadata }: AZEdgeRouter, { world, resolution }: Plan, ctx: Ctx): Step<unknown> {
  for (const name of new Set(world.pods.flatMap(attachmentsOf))) {
    ctx.children.keep(NetworkAttachmentDefinition, { name });
    ctx.children.keep(kubeOvn.Subnet, { name });
  }
  const links = resolution.status.resolvedAZVPCs.flatMap((vpc) => transitLinkOf(vpc, metadata.namespace));
  const applied = ctx.children.applyAll(links);
  return async () => {
    const result = await applied();
    return allOf([TE.fromEither(result), ctx.children.prune(kubeOvn.Subnet, NetworkAttachmentDefinition)])();
  };
}

function convergeWorkload(router: AZEdgeRouter, plan: Plan, ctx: Ctx, settings: Settings): Step<StatefulSet> {
  return pipe(
    TE.fromEither(plan.management),
    TE.tap((management) => ctx.children.applyAll(podSupport(router, management))),
    TE.flatMap((management) =>
      pipe(
        ctx.children.apply(routerStatefulSet(router, plan.resolution, management, settings)),
        TE.mapLeft((failure) => ({ ...failure, reason: 'StatefulSetUnavailable' })),
      ),
    ),
  );
}

function plugNics({ metadata, spec }: AZEdgeRouter, { world, resolution }: Plan, ctx: Ctx): Step<unknown> {
  const nics = vpcNics(resolution.status.resolvedAZVPCs, metadata.namespace);
  const pods = spec.dynamicTransitNICs ? world.pods.filter((pod) => !isDeleting(pod)) : [];
  return allOf(
    pods.flatMap((pod) => {
      const annotations = hotPlug(pod, nics);
      const patch = { metadata: { resourceVersion: pod.metadata.resourceVersion, annotations } };
      return Object.keys(annotations).length === 0
        ? []
        : [ctx.call((client) => ignoring([404], client.patch(Pod, pod.metadata, patch)))];
    }),
  );
}

function act(router: AZEdgeRouter, plan: Plan, ctx: Ctx, settings: Settings): Step<Done> {
  const { resolution } = plan;
  return async () => {
    const links = await convergeLinks(router, plan, ctx)();
    const [pods, afterMs] = await Promise.all([
      allOf([convergeWorkload(router, plan, ctx, settings), plugNics(router, plan, ctx)])(),
      tendBfd(router, resolution, ctx, settings),
    ]);
    const { replicas } = resolution.status.routing;
    return pipe(
      allOf([TE.fromEither(pods), TE.fromEither(links), TE.fromEither(whenRoomy(resolution))]),
      TE.tapEither(() => whenLinked(resolution)),
      TE.tapEither(([[statefulSet]]) => whenRolledOut(statefulSet)),
      TE.tapEither(() => plan.applied),
      TE.mapBoth(
        (failure) => ({ ...failure, afterMs: afterMs ?? failure.afterMs }),
        () => ({ message: `${replicas} replicas serve ${resolution.status.resolvedAZVPCs.length} VPCs`, afterMs }),
      ),
    )();
  };
}

function untilGone(what: string, objects: readonly KubeObject[]): Step<void> {
  const names = objects.map(({ metadata }) => metadata.name);
  return untilNone(names, (shown) => waiting('Deleting', `waiting for ${what} ${shown}`));
}

/** Routes go first, then the pods, and last the links that the pods hold addresses in. */
function finalize(router: AZEdgeRouter, ctx: Ctx, settings: Settings): Step<unknown> {
  return pipe(
    TE.fromIO(() => ctx.setStatus({ vpcRoutes: undefined, learnedBGPRoutes: undefined })),
    TE.flatMap(() => pipe(ctx.lookup(vpcsByRouter, keyOf(router.metadata)), ifNotInstalled([]))),
    TE.flatMap((vpcs) => untilGone('its routes to leave', vpcs)),
    TE.flatMap(() => removeBfd(router, ctx, settings)),
    TE.flatMap(() => ctx.children.teardown(StatefulSet)),
    TE.flatMap(() => podsOf(router, ctx)),
    TE.flatMap((pods) => untilGone('the end of', pods)),
  );
}

export function routerController(settings: Settings): Controller {
  return controller(AZEdgeRouter, {
    owns: [
      kubeOvn.Subnet,
      NetworkAttachmentDefinition,
      ServiceAccount,
      Role,
      RoleBinding,
      ConfigMap,
      PodDisruptionBudget,
      StatefulSet,
    ],
    reads: [...WORLD_READS, ...MANAGEMENT_READS, nodes, northboundSecret],
    uses: [may(['patch'], Pod)],
    specCondition: CONFIG_VALID,
    gauges: routerGauges,
    reconcile: (router, ctx) =>
      pipe(
        TE.fromEither(requireAdmin(settings, router.metadata.namespace)),
        TE.flatMap(() => decide(router, ctx, settings)),
        TE.flatMap((plan) => act(router, plan, ctx, settings)),
      ),
    finalize: (router, ctx) => finalize(router, ctx, settings),
  });
}
