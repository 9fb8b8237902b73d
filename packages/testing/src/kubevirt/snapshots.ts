import { copyFileSync, existsSync } from 'node:fs';
import { conditionOf, timestamp } from '@keelson/api';
import { PersistentVolumeClaim } from '@keelson/api/core';
import {
  VirtualMachine,
  VirtualMachineInstance,
  VirtualMachineSnapshot,
  VirtualMachineSnapshotContent,
} from '@keelson/api/kubevirt';
import { controller, type Client, type Controller } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { ownedBy, writeStatus, type World } from './world.ts';

/** A storage class without a VolumeSnapshotClass. */
export const UNSNAPSHOTTABLE_CLASS = 'no-snapshots';

type Status = NonNullable<VirtualMachineSnapshot['status']>;
const RECHECK_MS = 1000;

export function snapshotController(world: World): Controller {
  return controller(VirtualMachineSnapshot, {
    reconcile: (snapshot, ctx) => {
      const { status, metadata } = snapshot;
      if (!world.namespaces.has(metadata.namespace) || status?.readyToUse) return TE.right({});
      // `Succeeded` comes first, and `readyToUse` only afterwards.
      const next =
        status?.phase === 'Succeeded'
          ? TE.right({ ...status, readyToUse: true })
          : ctx.call((client) => take(world, client, snapshot));
      return pipe(
        next,
        TE.tap((changed) => writeStatus(ctx, VirtualMachineSnapshot, snapshot, changed)),
        TE.map(({ phase }) => ({ afterMs: phase === 'Succeeded' ? 0 : RECHECK_MS })),
      );
    },
  });
}

function inProgress(reason: string): Status {
  return { phase: 'InProgress', readyToUse: false, conditions: [{ type: 'Progressing', status: 'False', reason }] };
}

async function take({ disks }: World, client: Client, snapshot: VirtualMachineSnapshot): Promise<Status> {
  const { namespace, uid } = snapshot.metadata;
  const target = { namespace, name: snapshot.spec.source.name };
  const vm = await client.get(VirtualMachine, target);
  if (!vm) return inProgress('Source does not exist');

  const volumes = vm.spec.template?.spec?.volumes ?? [];
  const labels = { matchLabels: { 'persistent-state-for': target.name } };
  const stateClaims = await client.list(PersistentVolumeClaim, { namespace, labels });
  const candidates = [
    ...volumes.map(({ name, dataVolume, persistentVolumeClaim, memoryDump }) => ({
      volumeName: name,
      name: dataVolume?.name ?? (persistentVolumeClaim ?? memoryDump)?.claimName,
    })),
    ...stateClaims.map(({ metadata }) => ({ volumeName: `persistent-state-for-${target.name}`, name: metadata.name })),
  ];
  const volumeBackups = [];
  for (const { volumeName, name } of candidates) {
    if (name === undefined) continue;
    const claim = await client.get(PersistentVolumeClaim, { namespace, name });
    if (!claim) return inProgress(`Source not locked source ${namespace}/${target.name} volume doesnt exist: ${name}`);
    const { storageClassName, accessModes, volumeMode, resources } = claim.spec ?? {};
    if (!storageClassName || storageClassName === UNSNAPSHOTTABLE_CLASS) continue;
    if (existsSync(disks.path(namespace, name))) copyFileSync(disks.path(namespace, name), disks.path(uid, name));
    const spec = { storageClassName, accessModes, volumeMode, resources };
    volumeBackups.push({ volumeName, persistentVolumeClaim: { metadata: { name }, spec } });
  }

  const name = `vmsnapshot-content-${uid}`;
  const source = { virtualMachine: capture(vm, uid) };
  await client.apply(
    VirtualMachineSnapshotContent.draft({
      metadata: { namespace, name, ownerReferences: ownedBy(snapshot) },
      spec: { virtualMachineSnapshotName: snapshot.metadata.name, source, volumeBackups },
    }),
  );
  const includedVolumes = volumeBackups.map(({ volumeName }) => volumeName);
  const indications = indicationsOf(await client.get(VirtualMachineInstance, target));
  return {
    phase: 'Succeeded',
    readyToUse: false,
    creationTime: timestamp(),
    virtualMachineSnapshotContentName: name,
    indications,
    sourceIndications: indications.map((indication) => ({ indication, message: indication })),
    snapshotVolumes: {
      includedVolumes,
      excludedVolumes: volumes.map((volume) => volume.name).filter((volume) => !includedVolumes.includes(volume)),
    },
  };
}

function capture({ metadata, spec }: VirtualMachine, snapshotUid: string): Pick<VirtualMachine, 'metadata' | 'spec'> {
  const pinned = (matcher: typeof spec.preference): typeof spec.preference =>
    matcher && { ...matcher, revisionName: `${matcher.name ?? 'inferred'}-${snapshotUid}` };
  return {
    metadata: { ...metadata, finalizers: ['snapshot.kubevirt.io/snapshot-source-protection'] },
    spec: { ...spec, instancetype: pinned(spec.instancetype), preference: pinned(spec.preference) },
  };
}

function indicationsOf(instance: VirtualMachineInstance | undefined): string[] {
  if (!instance) return [];
  if (conditionOf(instance, 'Paused')?.status === 'True') return ['Online', 'Paused'];
  return ['Online', conditionOf(instance, 'AgentConnected')?.status === 'True' ? 'GuestAgent' : 'NoGuestAgent'];
}
