import { DaemonSet } from '@keelson/api/core';
import { OVNCentral, type OVNChassis } from '@keelson/api/ovn';
import {
  listed,
  nothingToDo,
  recover,
  waiting,
  WAITING_FOR_CHILDREN,
  type Context,
  type Failure,
  type Sequence,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Image } from '../shared/image.ts';
import { linkTo } from './link.ts';
import { planMaintenance, type Maintenance } from './maintenance.ts';
import { observe, type Observed } from './observe.ts';
import { planRoster } from './roster.ts';
import { eventsOf, runMaintenance } from './steps/maintenance.ts';
import { applyClaims, releaseClaims } from './steps/nodes.ts';

/** How long a deletion waits for the chassis rows to go, before it leaves them behind. */
const DEREGISTER_WITHIN_MS = 10 * 60_000;

type Ctx = Context<OVNChassis>;

/** Every node leaves, as it would on its own. A central that is gone or down never holds the deletion for good. */
export function depart(chassis: OVNChassis, image: Image, ctx: Ctx, pass: Sequence<OVNChassis>): Sequence<OVNChassis> {
  return pass
    .step('stopped', () => pipe(ctx.children.teardown(DaemonSet), recover(WAITING_FOR_CHILDREN, nothingToDo)))
    .step('observed', () => observe(chassis, ctx))
    .step('plan', {
      saves: true,
      run: ({ observed }) => planDeparture(chassis, image, observed, ctx),
      report: (plan) => (plan ? { status: { nodes: plan.nodes } } : {}),
    })
    .report(({ plan }) => ({ events: eventsOf(plan) }))
    .step('maintenance', {
      run: ({ plan, observed }) =>
        plan?.nodes[0] &&
        TE.fromTask(
          TE.flatMap(applyClaims(chassis, observed.nodes, plan.nodes, ctx), () =>
            runMaintenance(plan, observed.jobPods, ctx),
          ),
        ),
      report: (outcome) => ({ conditions: { MaintenanceReady: { ...E.toUnion(outcome), holds: E.isRight(outcome) } } }),
    })
    .step(
      'deregistered',
      ({ plan, maintenance }) => plan && maintenance && awaitRemoval(chassis, plan, maintenance, ctx),
    )
    .step('released', () => releaseClaims(chassis, ctx));
}

const namesOf = (nodes: readonly { readonly name: string }[]): string => listed(nodes.map(({ name }) => name));

function abandon(names: string, why: string, ctx: Ctx): Step<undefined> {
  ctx.event('Warning', 'ChassisRowsAbandoned', `the chassis of ${names} stay in the Southbound database: ${why}`);
  return nothingToDo;
}

function planDeparture(chassis: OVNChassis, image: Image, observed: Observed, ctx: Ctx): Step<Maintenance | undefined> {
  const roster = planRoster(chassis, observed.nodes, observed.controlled).nodes;
  if (roster.length === 0) return nothingToDo;
  return TE.flatMap(ctx.get(OVNCentral, chassis.spec.centralRef.name), (central) => {
    const link = linkTo(chassis, central);
    if (E.isRight(link)) return TE.right(planMaintenance(chassis, roster, { ...observed, image, link: link.right }));
    return link.left.reason === 'CentralNotFound' ? nothingToDo : abandon(namesOf(roster), link.left.message, ctx);
  });
}

function awaitRemoval(
  { metadata }: OVNChassis,
  { nodes }: Maintenance,
  outcome: E.Either<Failure, unknown>,
  ctx: Ctx,
): Step<unknown> {
  const failure = E.isLeft(outcome)
    ? outcome.left
    : waiting('RemovingChassis', `removing the chassis of ${namesOf(nodes)}`);
  // No Job can start in a namespace that is being deleted, and the central goes with it anyway.
  if (failure.message.includes('being terminated')) return nothingToDo;
  const remainingMs = Date.parse(metadata.deletionTimestamp ?? '') + DEREGISTER_WITHIN_MS - Date.now();
  return remainingMs > 0
    ? TE.left({ ...failure, afterMs: remainingMs })
    : abandon(namesOf(nodes), failure.message, ctx);
}
