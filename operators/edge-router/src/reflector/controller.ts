import { keyOf } from '@keelson/api';
import { ConfigMap, PodDisruptionBudget, StatefulSet } from '@keelson/api/core';
import { AZEdgeRouter, EVPNRouteReflector } from '@keelson/api/edge-router';
import type * as kubeOvn from '@keelson/api/kube-ovn';
import {
  allOf,
  controller,
  ifNotInstalled,
  listed,
  waiting,
  type Context,
  type Controller,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Finding } from '../router/health.ts';
import { selects } from '../router/routing.ts';
import { requireAdmin, type Settings } from '../settings.ts';
import { whenRolledOut } from '../shared/frr-pod.ts';
import { ovnSubnets, wrapperSubnets } from '../shared/sources.ts';
import { findSubnet } from '../shared/subnets.ts';
import { planReflector } from './plan.ts';

function requireSubnet(
  { metadata: { namespace }, spec }: EVPNRouteReflector,
  ctx: Context<EVPNRouteReflector>,
): Step<kubeOvn.Subnet> {
  return pipe(
    allOf([pipe(ctx.list(wrapperSubnets, namespace), ifNotInstalled([])), ctx.list(ovnSubnets)]),
    TE.flatMapEither(([wrappers, real]) =>
      pipe(
        findSubnet({ name: spec.subnet, namespace }, wrappers, real),
        E.mapLeft((cause) => waiting('SubnetNotFound', `spec.subnet: ${cause}`)),
      ),
    ),
  );
}

function routersAccepted(reflector: EVPNRouteReflector, routers: readonly AZEdgeRouter[]): Finding {
  const { asn, peerListenRanges = [] } = reflector.spec;
  const selected = routers.filter((router) => selects(reflector, router));
  const strangers = selected.filter(({ spec }) => spec.asn !== asn).map(({ metadata }) => keyOf(metadata));
  if (strangers.length > 0) {
    return {
      holds: false,
      reason: 'ASNMismatch',
      message: `${listed(strangers)} must have spec.asn ${asn} to peer with it`,
    };
  }
  return selected.length > 0 && peerListenRanges.length === 0
    ? {
        holds: false,
        reason: 'NoListenRanges',
        message: "add the routers' management subnets to spec.peerListenRanges",
      }
    : { holds: true, reason: 'Accepted', message: `${selected.length} routers are selected` };
}

export function reflectorController(settings: Settings): Controller {
  return controller(EVPNRouteReflector, {
    owns: [ConfigMap, PodDisruptionBudget, StatefulSet],
    reads: [AZEdgeRouter, wrapperSubnets, ovnSubnets],
    reconcile: (reflector, ctx) =>
      pipe(
        TE.fromEither(requireAdmin(settings, reflector.metadata.namespace)),
        TE.flatMap(() => ctx.list(AZEdgeRouter)),
        TE.map((routers) => routersAccepted(reflector, routers)),
        TE.tapIO((finding) => () => ctx.setCondition('RoutersAccepted', finding.holds, finding)),
        TE.flatMap(() => requireSubnet(reflector, ctx)),
        TE.flatMapEither((subnet) => planReflector(reflector, subnet, settings)),
        TE.flatMap((children) => ctx.children.converge(children)),
        TE.tapIO(
          ([statefulSet]) =>
            () =>
              ctx.setStatus({ readyReplicas: statefulSet.status?.readyReplicas ?? 0 }),
        ),
        TE.flatMapEither(([statefulSet]) => whenRolledOut(statefulSet)),
      ),
  });
}
