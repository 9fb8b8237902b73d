import { isDeleting, type Draft } from '@keelson/api';
import type { Job } from '@keelson/api/core';
import type { ChassisNode, OVNChassis } from '@keelson/api/ovn';
import type { Image } from '../shared/image.ts';
import { stateOf } from '../shared/job.ts';
import { planTask, TASK_ANNOTATION, type Task } from './jobs.ts';
import type { Link } from './link.ts';
import { configHashOf } from './node-settings.ts';

/** A change to every node should not flood the API server or the databases. */
const JOBS_AT_ONCE = 20;

export interface MaintenanceFacts {
  readonly image: Image;
  readonly link: Link;
  readonly jobs: readonly Job[];
  /** Nodes whose Open vSwitch is ready. */
  readonly switching: ReadonlySet<string>;
  /** Nodes with an ovn-controller pod, in any state. */
  readonly controlled: ReadonlySet<string>;
}

export interface Maintenance {
  /** With the finished tasks recorded, and without the nodes that have left. */
  readonly nodes: readonly ChassisNode[];
  readonly finished: readonly { readonly task: Task; readonly node: string }[];
  /** Those that exist or should. A failed one stays, for its log and so that it is not retried in a loop. */
  readonly jobs: readonly Draft<Job>[];
  readonly failed: readonly Job[];
  readonly deferred: readonly string[];
}

export function planMaintenance(
  chassis: OVNChassis,
  roster: readonly ChassisNode[],
  facts: MaintenanceFacts,
): Maintenance {
  const existing = new Map(facts.jobs.map((job) => [job.metadata.name, job]));
  let vacancies = JOBS_AT_ONCE - facts.jobs.filter((job) => stateOf(job) === 'Running').length;
  const finished: { task: Task; node: string }[] = [];
  const jobs: Draft<Job>[] = [];
  const failed: Job[] = [];
  const deferred: string[] = [];

  const run = (task: Task, node: ChassisNode, obstacle?: string): 'Succeeded' | 'Running' | 'Stuck' => {
    const draft = planTask(chassis, task, node, facts.image, facts.link);
    const named = existing.get(draft.body.metadata.name);
    const isSameTask =
      named?.metadata.annotations?.[TASK_ANNOTATION] === draft.body.metadata.annotations?.[TASK_ANNOTATION];
    const job = named && isSameTask && !isDeleting(named) ? named : undefined;
    if (job && stateOf(job) === 'Succeeded') {
      finished.push({ task, node: node.name });
      return 'Succeeded';
    }
    if (!job && (obstacle !== undefined || vacancies-- <= 0)) {
      deferred.push(`${node.name} (${obstacle ?? 'queued'})`);
      return obstacle === undefined ? 'Running' : 'Stuck';
    }
    jobs.push(draft);
    if (!job || stateOf(job) === 'Running') return 'Running';
    failed.push(job);
    return 'Stuck';
  };

  const tend = (before: ChassisNode): ChassisNode[] => {
    let node = before;
    if (!node.leaving && node.configHash === undefined) {
      const applied = run('apply', node, facts.switching.has(node.name) ? undefined : 'its OVS pod is not ready');
      // The node first stops offering to be a gateway. One that is down is evacuated all the same.
      if (applied === 'Running') return [node];
      if (applied === 'Succeeded') node = { ...node, configHash: configHashOf(chassis, node) };
    }
    if (node.gatewayEvacuated === false) {
      if (run('evacuate', node) !== 'Succeeded') return [node];
      node = { ...node, gatewayEvacuated: true };
    }
    if (!node.leaving) return [node];
    // A controller that still ran would register its chassis again.
    const obstacle = facts.controlled.has(node.name) ? 'its ovn-controller pod has not stopped' : undefined;
    return run('chassis-del', node, obstacle) === 'Succeeded' ? [] : [node];
  };

  return { nodes: roster.flatMap(tend), finished, jobs, failed, deferred };
}
