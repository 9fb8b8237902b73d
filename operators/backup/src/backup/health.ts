import { falseCondition, isConditionTrue, isDeleting } from '@keelson/api';
import type { VMBackup } from '@keelson/api/backup';

export const VERIFIED = 'Verified';

export function isUnderWay(backup: VMBackup): boolean {
  const { spec, status } = backup;
  const ended = status?.failure ?? (status?.completionTime && (!spec.verify || status.verification));
  return !ended && !isDeleting(backup);
}

/** Why the backup can never be restored. */
export function defectOf(backup: VMBackup): { readonly reason: string; readonly message: string } | undefined {
  return backup.status?.failure ?? falseCondition(backup, VERIFIED);
}

/** Whole, verified if that was asked for, and staying. */
export function isGood(backup: VMBackup): boolean {
  const trusted = !backup.spec.verify || isConditionTrue(backup, VERIFIED);
  const restorable = isConditionTrue(backup, 'Ready');
  return restorable && backup.status?.completionTime !== undefined && trusted && !isDeleting(backup);
}

export function takenAt({ metadata, status }: VMBackup): string {
  return status?.startTime ?? metadata.creationTimestamp;
}
