import { VirtualMachine, type VirtualMachineSpec, type VmVolume } from '@keelson/api/kubevirt';
import { watched } from '@keelson/reconcile-kit';

export function volumesOf(spec: VirtualMachineSpec): readonly VmVolume[] {
  return spec.template?.spec?.volumes ?? [];
}

/** The claim that a volume writes to. A DataVolume's claim has its name. */
export function claimOf({ dataVolume, persistentVolumeClaim }: VmVolume): string | undefined {
  return dataVolume?.name ?? persistentVolumeClaim?.claimName;
}

export function claimsOf(spec: VirtualMachineSpec): string[] {
  return volumesOf(spec).flatMap((volume) => claimOf(volume) ?? []);
}

/** Every VM's metadata and claims. The rest can be large, and is read from a snapshot. */
export const knownVms = watched(VirtualMachine, {
  trim: ({ apiVersion, kind, metadata, spec }) => ({
    apiVersion,
    kind,
    metadata,
    spec: { template: { spec: { volumes: volumesOf(spec).filter(claimOf) } } },
  }),
});
