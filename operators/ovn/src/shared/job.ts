import { podsOfJob, type Job, type Pod } from '@keelson/api/core';
import { lastLine } from './pod.ts';

export const ONE_DAY_SECONDS = 86_400;

export type JobState = 'Running' | 'Succeeded' | 'Failed';

function verdictOf(job: Job): { type: string; message?: string } | undefined {
  return job.status?.conditions?.find(({ type, status }) => ['Complete', 'Failed'].includes(type) && status === 'True');
}

export function stateOf(job: Job): JobState {
  const verdict = verdictOf(job);
  if (!verdict) return 'Running';
  return verdict.type === 'Complete' ? 'Succeeded' : 'Failed';
}

function endsOf(job: Job, pods: readonly Pod[]): { name: string; exitCode: number; message?: string }[] {
  return podsOfJob(job, pods).flatMap(({ status }) =>
    [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])].flatMap(({ name, state }) =>
      state?.terminated ? { name, ...state.terminated } : [],
    ),
  );
}

/** The termination message of a container that succeeded. */
export function resultOf(job: Job, pods: readonly Pod[], container: string): string | undefined {
  return endsOf(job, pods).findLast(({ name, exitCode }) => name === container && exitCode === 0)?.message;
}

/** In the script's own words while its pod exists. */
export function causeOfFailure(job: Job, pods: readonly Pod[]): string {
  const own = endsOf(job, pods).findLast(({ exitCode }) => exitCode !== 0)?.message;
  return lastLine(own || verdictOf(job)?.message || 'it left no message');
}
