import { claimSpec } from '../cdi/index.ts';
import { neighbourKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';
import type { TypeOf } from '../schema/schema.ts';
import { conditions, embeddedMeta, flag, source, text, texts } from './shared.ts';
import { virtualMachineSpec, virtualMachineStatus } from './virtual-machine.ts';

const names = { group: 'snapshot.kubevirt.io', version: 'v1beta1', namespaced: true } as const;
const error = s.object({ message: text }).optional();

export const VirtualMachineSnapshot = neighbourKind({
  ...names,
  kind: 'VirtualMachineSnapshot',
  plural: 'virtualmachinesnapshots',
  spec: s.object({ source, deletionPolicy: text, failureDeadline: text }),
  status: s.object({
    phase: text,
    readyToUse: flag,
    creationTime: text,
    error,
    conditions,
    indications: texts,
    sourceIndications: s.array(s.object({ indication: s.string(), message: s.string() })).optional(),
    snapshotVolumes: s.object({ includedVolumes: texts, excludedVolumes: texts }).optional(),
    virtualMachineSnapshotContentName: text,
  }),
});
export type VirtualMachineSnapshot = ObjectOf<typeof VirtualMachineSnapshot>;

/** A VM as a snapshot holds it: without `apiVersion` or `kind`. */
export const capturedVm = s.object({
  metadata: embeddedMeta.default({}),
  spec: virtualMachineSpec,
  status: virtualMachineStatus.optional(),
});
export type CapturedVm = TypeOf<typeof capturedVm>;

export const VirtualMachineSnapshotContent = neighbourKind({
  ...names,
  kind: 'VirtualMachineSnapshotContent',
  plural: 'virtualmachinesnapshotcontents',
  spec: s.object({
    virtualMachineSnapshotName: text,
    source: s.object({ virtualMachine: capturedVm.optional() }),
    volumeBackups: s
      .array(
        s.object({
          volumeName: s.string(),
          persistentVolumeClaim: s.object({ metadata: embeddedMeta.default({}), spec: claimSpec.default({}) }),
          volumeSnapshotName: text,
        }),
      )
      .optional(),
  }),
  status: s.object({ readyToUse: flag, error }),
});
export type VirtualMachineSnapshotContent = ObjectOf<typeof VirtualMachineSnapshotContent>;
