import type { BodyOf, StringMap } from '@keelson/api';
import type { VMRestore } from '@keelson/api/backup';
import { INSTANCE_LABEL, MANAGED_BY_LABEL } from '@keelson/api/core';
import type { InstanceSpec, VirtualMachine, VirtualMachineSpec, VmVolume } from '@keelson/api/kubevirt';
import { digest, invalid, listed, type Failure } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import type { Manifest, StoredDisk } from '../format/manifest.ts';
import { suffixed } from '../shared/names.ts';
import { claimOf, volumesOf } from '../shared/virtual-machines.ts';
import { noteIf, withoutFixedAddresses, withoutMachineIdentity, withoutSharedLabels } from './identity.ts';
import type { Changed } from './identity.ts';
import { namespaceForUser, SYNC_AGENT_PREFIX } from './workspace.ts';

/** On a restored VM: the UID of the VMRestore that made it. */
export const RESTORED_BY_ANNOTATION = 'keelson.dev/restored-by';

/** The longest claim name that every KubeVirt release exports, so that the new VM can be backed up in turn. */
const MAX_CLAIM_NAME = 52;

/** Marks by which a controller would take the copy for the original, and prune or overwrite it. */
const BOOKKEEPING = [
  SYNC_AGENT_PREFIX,
  RESTORED_BY_ANNOTATION,
  'argocd.argoproj.io/',
  INSTANCE_LABEL,
  MANAGED_BY_LABEL,
  'applyset.kubernetes.io/',
  'helm.toolkit.fluxcd.io/',
  'kustomize.toolkit.fluxcd.io/',
  'meta.helm.sh/',
  'kubectl.kubernetes.io/',
  'kubemacpool.io/',
  'kubevirt.io/latest-observed-api-version',
  'kubevirt.io/storage-observed-api-version',
  'restore.kubevirt.io/',
];

type Template = NonNullable<VirtualMachineSpec['template']>;

export function dataVolumeName({ metadata, spec }: VMRestore, { file, volumeNames }: StoredDisk): string {
  return suffixed(`${spec.targetVMName}-${volumeNames[0]}`, digest([metadata.uid, file], 8), MAX_CLAIM_NAME);
}

/** The VM to create, halted and on its own disks. */
export function planVm(
  restore: VMRestore,
  manifest: Manifest,
): E.Either<Failure, Changed<BodyOf<typeof VirtualMachine>>> {
  const { metadata, spec: original } = manifest.virtualMachine;
  const { targetVMName: name, preserveIdentity } = restore.spec;
  const diskOf = (volume: VmVolume): StoredDisk | undefined =>
    manifest.disks.find(({ volumeNames }) => volumeNames.includes(volume.name));
  const uncovered = volumesOf(original).filter((volume) => volume.hostDisk ?? (claimOf(volume) && !diskOf(volume)));
  if (uncovered.length > 0) {
    const names = listed(uncovered.map((volume) => volume.name));
    return E.left(
      invalid(
        'BackupIncomplete',
        `the backup has no image of volume ${names}, so the new VM would write to the original's disk`,
      ),
    );
  }

  const volumes = original.template?.spec?.volumes
    ?.filter(({ memoryDump }) => !memoryDump)
    .map((volume) => {
      const disk = diskOf(volume);
      return disk ? repointed(volume, dataVolumeName(restore, disk)) : volume;
    });
  const { labels, annotations } = original.template?.metadata ?? {};
  const copy = { metadata: { labels, annotations }, spec: { ...original.template?.spec, volumes } };
  const template = preserveIdentity ? { value: copy, notes: [] } : withNewIdentity(copy, manifest.vmName, name);
  const own = withoutBookkeeping(metadata.annotations);
  const value = {
    metadata: {
      name,
      namespace: namespaceForUser(restore.metadata),
      labels: renamed(withoutBookkeeping(metadata.labels), manifest.vmName, name),
      annotations: {
        ...(preserveIdentity ? own : withoutFixedAddresses(own).value),
        [RESTORED_BY_ANNOTATION]: restore.metadata.uid,
      },
    },
    spec: {
      ...original,
      running: undefined,
      runStrategy: 'Halted',
      dataVolumeTemplates: undefined,
      instancetype: unpinned(original.instancetype),
      preference: unpinned(original.preference),
      template: template.value,
    },
  };
  return E.right({ value, notes: [...template.notes, ...notesAbout(original)] });
}

function withNewIdentity(
  { metadata, spec }: Template & { readonly spec: InstanceSpec },
  original: string,
  target: string,
): Changed<Template> {
  const labels = withoutSharedLabels(metadata?.labels, original, target);
  const annotations = withoutFixedAddresses(metadata?.annotations);
  const machine = withoutMachineIdentity(spec);
  return {
    value: { metadata: { labels: labels.value, annotations: annotations.value }, spec: machine.value },
    notes: [...labels.notes, ...annotations.notes, ...machine.notes],
  };
}

function repointed(volume: VmVolume, name: string): VmVolume {
  const { dataVolume, persistentVolumeClaim } = volume;
  if (dataVolume) return { ...volume, dataVolume: { ...dataVolume, name } };
  return persistentVolumeClaim
    ? { ...volume, persistentVolumeClaim: { ...persistentVolumeClaim, claimName: name } }
    : volume;
}

function withoutBookkeeping(marks: StringMap = {}): StringMap {
  return Object.fromEntries(
    Object.entries(marks).filter(([key]) => !BOOKKEEPING.some((prefix) => key.startsWith(prefix))),
  );
}

function renamed(labels: StringMap, original: string, target: string): StringMap {
  const fits = target.length <= 63;
  return Object.fromEntries(
    Object.entries(labels).map(([key, value]) => [key, value === original && fits ? target : value]),
  );
}

/** The captured revision died with the snapshot, and a restored volume has no labels to infer from. */
function unpinned(matcher: VirtualMachineSpec['preference']): VirtualMachineSpec['preference'] {
  return matcher?.name ? { name: matcher.name, kind: matcher.kind } : undefined;
}

function notesAbout(original: VirtualMachineSpec): string[] {
  const { running, runStrategy = running ? 'Always' : 'Halted', instancetype, preference } = original;
  return [
    ...noteIf(runStrategy !== 'Halted', `the VM is halted; the original's runStrategy was ${runStrategy}`),
    ...noteIf(instancetype ?? preference, "the instance type and preference resolve to today's definitions"),
    ...noteIf(
      volumesOf(original).some(({ memoryDump }) => memoryDump),
      'the memory dump volume was removed',
    ),
  ];
}
