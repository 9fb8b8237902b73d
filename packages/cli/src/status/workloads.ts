import * as core from '@keelson/api/core';
import { narrow, type Item } from '../inventory.ts';
import type { Health } from './health.ts';

/** The health of an object of Kubernetes' own. */
export function workloadHealth(item: Item): Health {
  const pod = narrow(core.Pod, item);
  if (pod) return podHealth(pod);
  const job = narrow(core.Job, item);
  if (job) return jobHealth(job);
  const set = narrow(core.Deployment, item) ?? narrow(core.StatefulSet, item) ?? narrow(core.ReplicaSet, item);
  if (set) {
    const failure = set.status?.conditions?.find(({ type }) => type === 'ReplicaFailure');
    return replicas(set.status?.readyReplicas ?? 0, set.spec?.replicas ?? 1, failure?.message);
  }
  const daemons = narrow(core.DaemonSet, item);
  if (daemons) return replicas(daemons.status?.numberReady ?? 0, daemons.status?.desiredNumberScheduled ?? 0);
  const claim = narrow(core.PersistentVolumeClaim, item);
  if (claim) return { healthy: claim.status?.phase === 'Bound', state: claim.status?.phase ?? 'Pending' };
  const node = narrow(core.Node, item);
  return node ? nodeHealth(node) : { healthy: true, state: 'Present' };
}

function nodeHealth({ status }: core.Node): Health {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return ready && ready.status !== 'True'
    ? { healthy: false, state: 'NotReady', message: ready.message }
    : { healthy: true, state: 'Ready' };
}

function replicas(ready: number, wanted: number, failure?: string): Health {
  const healthy = ready >= wanted;
  const message = `${ready} of ${wanted} pods ready${failure ? `: ${failure}` : ''}`;
  return { healthy, state: healthy ? 'Ready' : 'NotReady', message };
}

function jobHealth({ status }: core.Job): Health {
  const end = status?.conditions?.find((each) => ['Complete', 'Failed'].includes(each.type) && each.status === 'True');
  if (end?.type === 'Complete') return { healthy: true, state: 'Complete' };
  // Whatever waits for a Job is held up by it until it ends.
  return { healthy: false, state: end ? (end.reason ?? 'Failed') : 'Running', message: end?.message };
}

function podHealth({ status = {} }: core.Pod): Health {
  const condition = (type: string) => status.conditions?.find((each) => each.type === type);
  if (status.phase === 'Succeeded') return { healthy: true, state: 'Completed' };
  if (condition('Ready')?.status === 'True') return { healthy: true, state: 'Running' };
  const scheduled = condition('PodScheduled');
  if (scheduled?.status === 'False')
    return { healthy: false, state: scheduled.reason ?? 'Unschedulable', message: scheduled.message };

  const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
  const stuck = containers.find(({ ready, state }) => !ready && state?.terminated?.exitCode !== 0);
  if (!stuck || status.reason)
    return { healthy: false, state: status.reason ?? status.phase ?? 'Pending', message: status.message };
  const { waiting, terminated } = stuck.state ?? {};
  const exit = terminated ?? (waiting && stuck.lastState?.terminated);
  const lastWords = exit?.message?.trim().split('\n').at(-1) ?? exit?.reason;
  const why = exit
    ? `exited with ${exit.exitCode}${lastWords ? `: ${lastWords}` : ''}`
    : waiting
      ? `has not started${waiting.message ? `: ${waiting.message}` : ''}`
      : 'runs, but is not ready';
  return {
    healthy: false,
    state: (waiting ?? terminated)?.reason ?? 'NotReady',
    message: `container ${stuck.name} ${why}`,
  };
}
