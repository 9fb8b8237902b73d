import { MAX_SCHEDULED_VMS, runAfter, SCHEDULE_LABEL, VMBackup, VMBackupSchedule } from '@keelson/api/backup';
import { BackupStorageLocation, type ScheduledVmState } from '@keelson/api/backup';
import { allOf, controller, ignoring, index, invalid, listed, may, nothingToDo } from '@keelson/reconcile-kit';
import type { Context, ObjectGauge, Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { MAX_TIMER_MS } from '../shared/deadline.ts';
import { knownVms } from '../shared/virtual-machines.ts';
import { coveredNames, planSchedule, type SchedulePlan } from './plan.ts';

type ScheduleContext = Context<VMBackupSchedule>;

const bySchedule = index(VMBackup, ({ metadata: { namespace, labels } }) =>
  labels?.[SCHEDULE_LABEL] ? [`${namespace}/${labels[SCHEDULE_LABEL]}`] : [],
);

function perVm(
  name: string,
  help: string,
  valueOf: (vm: ScheduledVmState) => number | undefined,
): ObjectGauge<VMBackupSchedule> {
  return {
    name: `keelson_backup_schedule_${name}`,
    help,
    labelNames: ['vm'],
    samples: ({ status }) =>
      (status?.vms ?? []).flatMap((vm) => {
        const value = valueOf(vm);
        return value === undefined ? [] : [{ value, labels: { vm: vm.name } }];
      }),
  };
}

export const scheduleController = controller(VMBackupSchedule, {
  reads: [VMBackup, knownVms, BackupStorageLocation],
  // Backups are no children: they outlive their schedule.
  uses: [may(['create', 'patch', 'delete'], VMBackup)],
  gauges: [
    perVm('stale', '1 when two scheduled times have passed without a good backup of the VM.', (vm) =>
      vm.stale ? 1 : 0,
    ),
    perVm('last_failed', "1 when the VM's latest backup failed, or the VM is missing.", (vm) =>
      vm.lastFailure ? 1 : 0,
    ),
    perVm('last_success_timestamp_seconds', "When the VM's newest good backup was taken.", ({ lastGoodTime }) =>
      lastGoodTime === undefined ? undefined : Date.parse(lastGoodTime) / 1000,
    ),
  ],
  reconcile: (schedule, ctx) => {
    const { spec, metadata } = schedule;
    const now = new Date();
    const afterMs = Math.min(MAX_TIMER_MS, runAfter(spec, now).getTime() - now.getTime());
    const tooMany = invalid(
      'TooManyVMs',
      `spec.selector: a schedule covers at most ${MAX_SCHEDULED_VMS} VMs; split it`,
    );
    return pipe(
      allOf([ctx.list(knownVms, metadata.namespace), ctx.lookup(bySchedule, `${metadata.namespace}/${metadata.name}`)]),
      TE.filterOrElse(
        ([vms]) => coveredNames(schedule, vms).length <= MAX_SCHEDULED_VMS,
        () => tooMany,
      ),
      TE.flatMap(([vms, backups]) => carryOut(schedule, planSchedule(schedule, { vms, backups, now }), ctx)),
      // Last, so that a run against a broken location still happens, and fails where alerts see it.
      TE.flatMap(() => ctx.requireReady(BackupStorageLocation, spec.storageLocation)),
      TE.bimap(
        (failure) => ({ ...failure, afterMs }),
        () => ({ reason: spec.suspend ? 'Suspended' : 'Scheduled', afterMs }),
      ),
    );
  },
});

function carryOut(schedule: VMBackupSchedule, plan: SchedulePlan, ctx: ScheduleContext): Step<unknown> {
  ctx.setStatus({ ...plan.run, vms: plan.status.vms });
  reportCoverage(plan.status.vms ?? [], ctx);
  const begins = plan.run.lastScheduleTime !== schedule.status?.lastScheduleTime;
  const start = pipe(
    begins ? ctx.saveStatus() : nothingToDo,
    TE.flatMap(() =>
      ctx.call(async (client) => {
        for (const draft of plan.create) await ignoring([409], client.create(draft));
        ctx.setStatus(plan.status);
      }),
    ),
  );
  const retire = ctx.call(async (client) => {
    for (const { metadata } of plan.expire) {
      // The version makes sure that it still has the label, and is as the plan saw it.
      const doom = { metadata: { resourceVersion: metadata.resourceVersion }, spec: { deletionPolicy: 'Delete' } };
      await ignoring([404], client.patch(VMBackup, metadata, doom));
      await client.delete(VMBackup, metadata);
      ctx.event('Normal', 'BackupExpired', `VMBackup ${metadata.name} is past retention, and is being removed`);
    }
  });
  return allOf([start, retire]);
}

function reportCoverage(vms: readonly ScheduledVmState[], ctx: ScheduleContext): void {
  const stale = vms.filter((vm) => vm.stale).map(({ name }) => name);
  const failed = vms.flatMap(({ name, lastFailure }) => (lastFailure ? `${name} (${lastFailure})` : []));
  const report = (holds: boolean, reason: string, message: string): void =>
    ctx.setCondition('BackupsCurrent', holds, { reason, message });
  if (vms.length === 0) report(false, 'NoVMs', 'spec.selector matches no VirtualMachine');
  else if (stale.length > 0) report(false, 'Stale', `two runs have passed without a good backup of ${listed(stale)}`);
  else if (failed.length > 0) report(false, 'LastRunFailed', `the latest backup failed for ${listed(failed)}`);
  else report(true, 'Current', 'no VM is behind');
}
