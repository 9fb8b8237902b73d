import { BackupStorageLocation, VMBackupSchedule } from '@keelson/api/backup';
import { defineOperator, validating } from '@keelson/reconcile-kit';
import { backupController } from './backup/controller.ts';
import { locationController } from './location/controller.ts';
import { unrestorableBecause } from './location/destination.ts';
import { restoreController } from './restore/controller.ts';
import { scheduleController } from './schedule/controller.ts';
import { settings } from './settings.ts';

// The controllers make the same checks, so a webhook that is down need not block a recovery.
const failurePolicy = 'Ignore';

export const operator = defineOperator({
  name: 'backup',
  description: 'Backs virtual machines up to S3, and restores them',
  settings,
  parts: (given) => ({
    controllers: [locationController(given), backupController(given), restoreController(given), scheduleController],
    webhooks: [
      validating(BackupStorageLocation, {
        failurePolicy,
        validate: ({ object }) => ({ warnings: [unrestorableBecause(object.spec) ?? []].flat() }),
      }),
      validating(VMBackupSchedule, { failurePolicy }),
    ],
  }),
});
