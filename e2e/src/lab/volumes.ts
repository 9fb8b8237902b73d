import { spawn } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, say } from '../system/progress.ts';
import { run } from '../system/run.ts';
import { nodeDirOf } from './state.ts';

const className = 'standard';
const provisioner = 'lab.keelson.local/folder';
const hostname = 'kubernetes.io/hostname';

interface Claim {
  readonly metadata: { name: string; namespace: string; uid: string; annotations?: Record<string, string> };
  readonly spec: { storageClassName?: string; accessModes: string[]; resources: { requests: { storage: string } } };
  readonly status: { phase: string };
}

interface Volume {
  readonly metadata: { name: string; labels?: Record<string, string> };
  readonly spec: { storageClassName?: string; persistentVolumeReclaimPolicy: string };
  readonly status: { phase: string };
}

const apply = (manifest: object): Promise<string> =>
  run(['kubectl', 'apply', '--server-side', '--validate=false', '--filename=-'], { input: JSON.stringify(manifest) });

const pathOnNode = (volume: string): string => `/var/lib/volumes/${volume}`;
const pathOnHost = (dir: string, node: string, volume: string): string =>
  join(nodeDirOf(dir, node), 'root', pathOnNode(volume));

const provision = async (dir: string, { metadata, spec, status }: Claim): Promise<void> => {
  const node = metadata.annotations?.['volume.kubernetes.io/selected-node'];
  if (node === undefined || spec.storageClassName !== className || status.phase !== 'Pending') return;
  const name = `pvc-${metadata.uid}`;
  mkdirSync(pathOnHost(dir, node, name), { recursive: true });
  chmodSync(pathOnHost(dir, node, name), 0o777);
  await apply({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name, labels: { [hostname]: node }, annotations: { 'pv.kubernetes.io/provisioned-by': provisioner } },
    spec: {
      storageClassName: className,
      accessModes: spec.accessModes,
      capacity: spec.resources.requests,
      claimRef: { namespace: metadata.namespace, name: metadata.name, uid: metadata.uid },
      persistentVolumeReclaimPolicy: 'Delete',
      local: { path: pathOnNode(name) },
      nodeAffinity: {
        required: { nodeSelectorTerms: [{ matchExpressions: [{ key: hostname, operator: 'In', values: [node] }] }] },
      },
    },
  });
};

const reclaim = async (dir: string, { metadata, spec, status }: Volume): Promise<void> => {
  const node = metadata.labels?.[hostname];
  const unwanted = status.phase === 'Released' && spec.persistentVolumeReclaimPolicy === 'Delete';
  if (node === undefined || spec.storageClassName !== className || !unwanted) return;
  rmSync(pathOnHost(dir, node, metadata.name), { recursive: true, force: true });
  await run(['kubectl', 'delete', 'persistentvolume', metadata.name, '--ignore-not-found', '--wait=false']);
};

/** Hands every object, and then every change, to `handle`. After any failure it starts again from the full list. */
const follow = async <A>(plural: string, handle: (object: A) => Promise<void>): Promise<never> => {
  for (;;) {
    const watch = spawn('kubectl', ['get', '--raw', `/api/v1/${plural}?watch=true&resourceVersion=0`], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    try {
      for await (const line of createInterface({ input: watch.stdout })) {
        const event = JSON.parse(line) as { type: string; object: A };
        if (event.type === 'ADDED' || event.type === 'MODIFIED') await handle(event.object);
      }
    } catch (error) {
      say(`${plural}: ${messageOf(error)}`);
    }
    watch.kill();
    await delay(1000);
  }
};

/** A default StorageClass whose volumes are folders on the node that the scheduler picks. */
export const startVolumeProvisioner = async (dir: string): Promise<void> => {
  await apply({
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: className, annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner,
    volumeBindingMode: 'WaitForFirstConsumer',
  });
  void follow<Claim>('persistentvolumeclaims', (claim) => provision(dir, claim));
  void follow<Volume>('persistentvolumes', (volume) => reclaim(dir, volume));
};
