import { VMBackup, VMRestore } from '@keelson/api/backup';
import { VirtualMachine } from '@keelson/api/kubevirt';
import type { Command } from 'commander';
import { requireNamed } from '../arguments.ts';
import { examples, type Finish } from '../command.ts';
import { Inventory } from '../inventory.ts';
import { withSession } from '../session.ts';
import { runTransfer, timedName, withTransferOptions, type TransferFlags } from './run.ts';

interface Flags extends TransferFlags {
  readonly to: string;
  readonly storageClass?: string;
  readonly preserveIdentity?: boolean;
  readonly verify: boolean;
}

export function addRestore(program: Command, finish: Finish): void {
  const restore = program
    .command('restore')
    .description('make a new, halted VirtualMachine from a backup')
    .argument('<backup>', 'the VMBackup')
    .requiredOption('--to <vm>', 'the name of the new VirtualMachine')
    .option('--storage-class <name>', "the storage class of the new disks (default: the cluster's)")
    .option('--preserve-identity', 'keep the addresses and firmware ids, to replace a VM that is gone')
    .option('--no-verify', 'do not compare the stored images with their checksums first')
    .addHelpText('after', examples('kubectl keelson restore web-20260131-090000 --to web-copy -n acme-shop --wait'));
  withTransferOptions(restore).action(async (backup: string, _: unknown, command: Command) => {
    const flags = command.optsWithGlobals<Flags>();
    const { to, storageClass, preserveIdentity, verify } = flags;
    const backupName = backup.replace(/^vmbackups?(\.virtualization\.k8c\.io)?\//i, '');
    const code = await withSession(flags, async ({ client, namespace }) => {
      const inventory = new Inventory(client);
      await requireNamed(inventory, VMBackup, { name: backupName, namespace });
      if (typeof (await inventory.find(VirtualMachine, { name: to, namespace })) === 'object')
        throw new Error(`VirtualMachine ${to} exists, and a restore never overwrites one; give --to another name`);
      const draft = VMRestore.draft({
        metadata: { name: flags.name ?? timedName(to), namespace },
        spec: { backupName, targetVMName: to, storageClassName: storageClass, preserveIdentity, verify },
      });
      return runTransfer(client, draft, flags, conclusion);
    });
    finish(code);
  });
}

function conclusion({ spec, status }: VMRestore): string[] {
  return [
    `virtualmachine/${spec.targetVMName} is restored, and halted`,
    ...(status?.notes ?? []).map((note) => `note: ${note}`),
  ];
}
