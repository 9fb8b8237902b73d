import { writeFileSync } from 'node:fs';
import type { BodyOf } from '@keelson/api';
import { PersistentVolumeClaim } from '@keelson/api/core';
import { VirtualMachine, type VmVolume } from '@keelson/api/kubevirt';
import type { Client } from '@keelson/reconcile-kit';
import type { World } from './world.ts';

type VmBody = BodyOf<typeof VirtualMachine>;

export interface DiskPlan {
  readonly claim: string;
  /** Without it, the claim holds files and no disk image. */
  readonly content?: Buffer;
  readonly storageClassName: string;
}

/** A halted VM with a disk for each volume. */
export function vmWith(namespace: string, name: string, volumes: readonly VmVolume[]): VmBody {
  const disks = volumes.filter(({ memoryDump }) => !memoryDump).map((volume) => ({ name: volume.name }));
  const template = { spec: { domain: { devices: { disks } }, volumes } };
  return { metadata: { namespace, name }, spec: { runStrategy: 'Halted', template } };
}

/** Creates the claims with their contents, and then the VM. */
export async function createVm(
  client: Client,
  { disks }: World,
  vm: VmBody,
  plans: readonly DiskPlan[],
): Promise<VirtualMachine> {
  const { namespace = '' } = vm.metadata;
  for (const { claim, content, storageClassName } of plans) {
    if (content) writeFileSync(disks.path(namespace, claim), content);
    const resources = { requests: { storage: String(content?.length ?? 2 ** 20) } };
    const spec = { storageClassName, accessModes: ['ReadWriteOnce'], resources };
    await client.apply(PersistentVolumeClaim.draft({ metadata: { namespace, name: claim }, spec }));
  }
  return client.create(VirtualMachine.draft(vm));
}
