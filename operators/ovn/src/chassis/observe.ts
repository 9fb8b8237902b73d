import { isPodReady, Job, type Node, type Pod } from '@keelson/api/core';
import type { OVNChassis } from '@keelson/api/ovn';
import { allOf, type Context, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { podsOfComponent } from '../shared/steps.ts';
import { CONTROLLER, OVS } from './daemonsets.ts';
import { MAINTENANCE } from './jobs.ts';
import type { MaintenanceFacts } from './maintenance.ts';
import { nodeMetadata } from './steps/nodes.ts';

export interface Observed extends Pick<MaintenanceFacts, 'jobs' | 'switching' | 'controlled'> {
  readonly nodes: readonly Node[];
  readonly ovsPods: readonly Pod[];
  readonly controllerPods: readonly Pod[];
  readonly jobPods: readonly Pod[];
}

export function observe(chassis: OVNChassis, ctx: Context<OVNChassis>): Step<Observed> {
  const pods = (component: string): Step<readonly Pod[]> => podsOfComponent(ctx.target, chassis, component);
  const nodesOf = (some: readonly Pod[]): Set<string> => new Set(some.flatMap(({ spec }) => spec?.nodeName ?? []));
  return pipe(
    allOf([ctx.target.list(nodeMetadata), ctx.children.list(Job), pods(OVS), pods(CONTROLLER), pods(MAINTENANCE)]),
    TE.map(([nodes, jobs, ovsPods, controllerPods, jobPods]) => ({
      nodes,
      jobs,
      ovsPods,
      controllerPods,
      jobPods,
      switching: nodesOf(ovsPods.filter(isPodReady)),
      controlled: nodesOf(controllerPods),
    })),
  );
}
