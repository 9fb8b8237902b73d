// The control plane of these tests has no nodes, so they write what kubelets and workload controllers would.
import { isReady, timestamp, type BodyOf, type DraftMeta } from '@keelson/api';
import { type DaemonSet, Deployment, Job, Pod, StatefulSet } from '@keelson/api/core';
import { OVNCentral } from '@keelson/api/ovn';
import type { Client, Target } from '@keelson/reconcile-kit';
import { eventually, waitFor, type WaitOptions } from '@keelson/testing';

export type CentralSpec = Partial<BodyOf<typeof OVNCentral>['spec']>;

export const STATUS = { subresource: 'status' } as const;

export const centralDraft = (metadata: DraftMeta, spec: CentralSpec = {}) =>
  OVNCentral.draft({ metadata, spec: { tls: { issuerRef: { name: 'ovn-ca' } }, ...spec } });

export async function finishRollouts(client: Client, namespace: string | undefined) {
  for (const kind of [StatefulSet, Deployment] as (typeof Deployment)[]) {
    for (const { metadata, spec, status } of await client.list(kind, { namespace })) {
      if (status?.observedGeneration === metadata.generation && status?.readyReplicas === spec?.replicas) continue;
      const replicas = spec?.replicas;
      const counts = { replicas, readyReplicas: replicas, updatedReplicas: replicas, availableReplicas: replicas };
      await client.patch(kind, metadata, { status: { observedGeneration: metadata.generation, ...counts } }, STATUS);
    }
  }
}

export function bringUp(home: Client, target: Target, workloads = home, patience?: WaitOptions) {
  return eventually(async () => {
    await finishRollouts(workloads, target.namespace);
    const central = await home.get(OVNCentral, target);
    if (central && isReady(central)) return central;
    throw new Error(JSON.stringify(central?.status?.conditions));
  }, patience);
}

export async function finishJob(client: Client, target: Target, outcome: 'Complete' | 'Failed' = 'Complete') {
  await waitFor(client, Job, target);
  const types = [outcome === 'Complete' ? 'SuccessCriteriaMet' : 'FailureTarget', outcome];
  const conditions = types.map((type) => ({ type, status: 'True', message: 'ended by the test' }));
  const times = { startTime: timestamp(), completionTime: outcome === 'Complete' ? timestamp() : undefined };
  await client.patch(Job, target, { status: { conditions, ...times } }, STATUS);
}

/** A pod of a workload's template, with this status. */
export async function runPod(
  client: Client,
  owner: Job | Deployment | StatefulSet | DaemonSet,
  name: string,
  status: object,
  nodeName?: string,
) {
  const { apiVersion, kind, metadata, spec } = owner;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
  const claims = kind === 'StatefulSet' ? [{ name: 'db', emptyDir: {} }] : [];
  const volumes = [...claims, ...(spec?.template.spec?.volumes ?? [])];
  const pod = await client.create(
    Pod.draft({
      metadata: { name, namespace: metadata.namespace, labels: spec?.template.metadata?.labels, ownerReferences },
      spec: {
        containers: [],
        ...spec?.template.spec,
        ...(nodeName && { nodeName }),
        volumes,
        terminationGracePeriodSeconds: 0,
      },
    }),
  );
  return client.patch(Pod, pod.metadata, { status }, STATUS);
}

export const ended = (name: string, exitCode: number, message: string) => ({
  name,
  image: '',
  imageID: '',
  ready: false,
  restartCount: 0,
  state: { terminated: { exitCode, message } },
});
