import { timestamp, type BodyOf } from '@keelson/api';
import type { Stage, VMRestore } from '@keelson/api/backup';
import { DataVolume } from '@keelson/api/cdi';
import { VirtualMachine } from '@keelson/api/kubevirt';
import {
  hasCode,
  index,
  invalid,
  manifestOf,
  nothingToDo,
  waiting,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Manifest } from '../format/manifest.ts';
import { bounded } from '../shared/deadline.ts';
import type { Run } from '../shared/run.ts';
import { claimsOf, knownVms } from '../shared/virtual-machines.ts';
import { dataVolumeName, planVm, RESTORED_BY_ANNOTATION } from './new-vm.ts';
import { isFromWorkspace, nameForUser } from './workspace.ts';

export type RestoreRun = Run<VMRestore>;
type VmBody = BodyOf<typeof VirtualMachine>;

export const WORKSPACE_SECONDS = 24 * 3600;

const vmsByName = index(knownVms, ({ metadata }) =>
  [metadata.name, nameForUser(metadata), metadata.annotations?.[RESTORED_BY_ANNOTATION]].flatMap((name) =>
    name ? `${metadata.namespace}/${name}` : [],
  ),
);

/** By either of a VM's names, or by the UID of the restore that made it. */
function findVm({ ctx, object }: RestoreRun, name: string): Step<VirtualMachine | undefined> {
  return pipe(
    ctx.lookup(vmsByName, `${object.metadata.namespace}/${name}`),
    TE.map(([vm]) => vm),
  );
}

function targetExists(name: string): Failure {
  return invalid(
    'TargetExists',
    `spec.targetVMName: VirtualMachine ${name} exists, and is never overwritten; choose another name`,
  );
}

function refuseIfThere(run: RestoreRun, name: string, failure: Failure): Step<unknown> {
  return TE.filterOrElse(
    (vm) => vm === undefined,
    () => failure,
  )(findVm(run, name));
}

/** Finds out before any disk is copied whether the VM could be created. Gives the notes about it. */
export function checkTarget(run: RestoreRun, manifest: Manifest): Step<readonly string[]> {
  const { object, ctx } = run;
  const { targetVMName, preserveIdentity } = object.spec;
  const twin = invalid(
    'OriginalExists',
    `spec.preserveIdentity: VirtualMachine ${manifest.vmName} still exists, and the two would share addresses; delete it, or restore without this field`,
  );
  return pipe(
    refuseIfThere(run, targetVMName, targetExists(targetVMName)),
    TE.tap(() => (preserveIdentity ? refuseIfThere(run, manifest.vmName, twin) : nothingToDo)),
    TE.flatMapEither(() => planVm(object, manifest)),
    TE.tap(({ value }) =>
      isFromWorkspace(object.metadata)
        ? nothingToDo
        : ctx.call((client) => client.create(VirtualMachine.draft(value), { dryRun: true })),
    ),
    TE.map(({ notes }) => notes),
  );
}

export function createVm(run: RestoreRun, manifest: Manifest): Step<Stage> {
  const { object, status } = run;
  const { targetVMName } = object.spec;
  // Whoever creates the VM in a workspace may drop the annotation, but not its disks.
  const isOurs = ({ metadata, spec }: VirtualMachine): boolean =>
    metadata.annotations?.[RESTORED_BY_ANNOTATION] === object.metadata.uid ||
    claimsOf(spec).some((claim) => status.dataVolumes?.includes(claim));
  return pipe(
    TE.fromEither(planVm(object, manifest)),
    TE.flatMap(({ value }) =>
      isFromWorkspace(object.metadata) ? awaitFromWorkspace(run, value) : createHere(run, value),
    ),
    TE.filterOrElse(isOurs, () => targetExists(targetVMName)),
    TE.tap((vm) => handOverDisks(run, vm, manifest)),
    TE.map((): Stage => {
      run.set({ restoredVMName: targetVMName, vmManifest: undefined, completionTime: timestamp() });
      return 'Done';
    }),
  );
}

/** Gives the VM that has the name, whoever made it. */
function createHere({ ctx }: RestoreRun, body: VmBody): Step<VirtualMachine> {
  return ctx.call(async (client) => {
    try {
      return await client.create(VirtualMachine.draft(body));
    } catch (error) {
      // A quota or a webhook can refuse before the name is found taken.
      const holder = hasCode(error, 400, 403, 409, 422) && (await client.get(VirtualMachine, body.metadata));
      if (holder) return holder;
      throw error;
    }
  });
}

function awaitFromWorkspace(run: RestoreRun, body: VmBody): Step<VirtualMachine> {
  const { name } = body.metadata;
  return pipe(
    findVm(run, run.object.metadata.uid),
    TE.flatMap((marked) => (marked ? TE.right(marked) : findVm(run, name))),
    TE.flatMap((vm) => {
      if (vm) return TE.right(vm);
      const since = run.status.vmManifestPublishedTime ?? timestamp();
      run.set({ vmManifest: JSON.stringify(manifestOf(VirtualMachine.draft(body))), vmManifestPublishedTime: since });
      const message = `waiting for VirtualMachine ${name} to be created in the workspace from status.vmManifest`;
      const deadline = { since, seconds: WORKSPACE_SECONDS, reason: 'VMNotCreated' };
      return TE.left(bounded(waiting('WaitingForWorkspace', message), deadline));
    }),
  );
}

/** Disks that came from the original's `dataVolumeTemplates` went with it, so their copies go with the new VM. */
function handOverDisks({ ctx, object }: RestoreRun, vm: VirtualMachine, manifest: Manifest): Step<void> {
  const templates = (manifest.virtualMachine.spec.dataVolumeTemplates ?? []).map(({ metadata }) => metadata?.name);
  const { apiVersion, kind, metadata } = vm;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
  return ctx.call(async (client) => {
    for (const disk of manifest.disks.filter(({ claimName }) => templates.includes(claimName))) {
      const target = { namespace: metadata.namespace, name: dataVolumeName(object, disk) };
      await client.patch(DataVolume, target, { metadata: { ownerReferences } });
    }
  });
}
