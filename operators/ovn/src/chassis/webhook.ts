import { OVNChassis } from '@keelson/api/ovn';
import { validating } from '@keelson/reconcile-kit';
import { missingPriorityClasses, READ_PRIORITY_CLASSES } from '../workload/priority-classes.ts';

export const chassisWebhook = validating(OVNChassis, {
  uses: [READ_PRIORITY_CLASSES],
  validate: async (admission, { client }) => ({
    errors: await missingPriorityClasses(client, admission, ({ spec }) => ({
      'spec.jobs.priorityClassName': spec.jobs?.priorityClassName,
    })),
  }),
});
