import type { BackupWarning } from '@keelson/api/backup';
import type { InstanceSpec, VirtualMachineSnapshot, VirtualMachineSpec } from '@keelson/api/kubevirt';
import { listed } from '@keelson/reconcile-kit';
import type { Manifest } from '../format/manifest.ts';

const WHY_NOT_FROZEN: Readonly<Record<string, string>> = {
  Paused: 'it was paused',
  NoGuestAgent: 'it runs no guest agent; install qemu-guest-agent',
  QuiesceTimeout: 'the freeze timed out',
  QuiesceFailed: 'the freeze failed',
};

export function consistencyOf({ status }: VirtualMachineSnapshot): Pick<Manifest, 'consistency' | 'warnings'> {
  const seen = [
    ...(status?.sourceIndications ?? []).map(({ indication }) => indication),
    ...(status?.indications ?? []),
  ];
  if (!seen.includes('Online')) return { consistency: 'Offline', warnings: [] };
  const why = seen.map((indication) => WHY_NOT_FROZEN[indication]).find(Boolean);
  if (!why && seen.includes('GuestAgent')) return { consistency: 'Quiesced', warnings: [] };
  const message = `the guest's file systems were not frozen, so the disks are as after a power cut: ${why ?? 'KubeVirt gave no cause'}`;
  return { consistency: 'CrashConsistent', warnings: [{ reason: 'GuestNotQuiesced', message }] };
}

function secretsOf({ volumes = [], accessCredentials = [] }: InstanceSpec): (string | undefined)[] {
  return [
    ...volumes.flatMap(({ cloudInitNoCloud, cloudInitConfigDrive, secret, sysprep, containerDisk }) => {
      const cloudInit = cloudInitNoCloud ?? cloudInitConfigDrive;
      const references = [cloudInit?.secretRef, cloudInit?.networkDataSecretRef, sysprep?.secret];
      return [...references.map((reference) => reference?.name), secret?.secretName, containerDisk?.imagePullSecret];
    }),
    ...accessCredentials.map(
      ({ sshPublicKey, userPassword }) => (sshPublicKey ?? userPassword)?.source.secret?.secretName,
    ),
  ];
}

/** What the VM needs and a backup does not hold. `snapshotted` are the snapshot's volume names. */
export function uncarriedState(spec: VirtualMachineSpec, snapshotted: readonly string[]): BackupWarning[] {
  const instance = spec.template?.spec ?? {};
  const { volumes = [], domain } = instance;
  // A preference can make the state persistent too, which shows only in the snapshot.
  const persistent =
    domain?.devices?.tpm?.persistent ||
    domain?.firmware?.bootloader?.efi?.persistent ||
    snapshotted.some((name) => name.startsWith('persistent-state-for-'));
  const needs = (reason: string, what: string, names: readonly (string | undefined)[]): BackupWarning[] => {
    const distinct = [...new Set(names.flatMap((name) => name || []))];
    const message = `the backup does not hold these ${what}, which the VM needs: ${listed(distinct, 12)}`;
    return distinct.length > 0 ? [{ reason, message }] : [];
  };
  const stateLost = {
    reason: 'PersistentStateNotCarried',
    message: 'TPM and EFI state is not carried: a restored VM loses the keys sealed to it, so keep its recovery keys',
  };
  return [
    ...(persistent ? [stateLost] : []),
    ...needs('SecretsNotCarried', 'Secrets', secretsOf(instance)),
    ...needs(
      'ConfigMapsNotCarried',
      'ConfigMaps',
      volumes.map(({ configMap, sysprep }) => (configMap ?? sysprep?.configMap)?.name),
    ),
    ...needs(
      'BackingClaimsNotCarried',
      'claims behind ephemeral volumes',
      volumes.map(({ ephemeral }) => ephemeral?.persistentVolumeClaim?.claimName),
    ),
    ...needs('DefinitionsNotCarried', 'instance types and preferences', [
      spec.instancetype?.name,
      spec.preference?.name,
    ]),
  ];
}
