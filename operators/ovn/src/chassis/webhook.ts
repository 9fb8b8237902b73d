import { OVNChassis } from '@keelson/api/ovn';
import { validating } from '@keelson/reconcile-kit';
import { mayReadPriorityClasses, missingPriorityClasses } from '../shared/priority-classes.ts';

export const chassisWebhook = validating(OVNChassis, {
  uses: [mayReadPriorityClasses],
  validate: async (admission, { client }) => ({
    errors: await missingPriorityClasses(client, admission, ({ spec }) => ({
      'spec.jobs.priorityClassName': spec.jobs?.priorityClassName,
    })),
  }),
});
