import { byAge, isConditionTrue, isDeleting } from '../meta.ts';
import type { Job, Pod } from './kinds.ts';

/** A pod that is being deleted may still say Ready, and must get no new work. */
export function isPodReady(pod: Pod): boolean {
  return isConditionTrue(pod, 'Ready') && !isDeleting(pod);
}

/** Of a pod or a VM instance: it will never run again. */
export function hasEnded({ status }: { readonly status?: { readonly phase?: string } }): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

/** Oldest first. By UID, because an earlier Job of the same name may have left pods. */
export function podsOfJob(job: Job, pods: readonly Pod[]): Pod[] {
  return pods
    .filter(({ metadata }) => metadata.ownerReferences?.some(({ uid }) => uid === job.metadata.uid))
    .toSorted(byAge);
}
