import type { FieldError } from '@keelson/api';
import { checkTargetCluster, OVNCentral, retentionDays } from '@keelson/api/ovn';
import { validating } from '@keelson/reconcile-kit';
import { mayReadPriorityClasses, missingPriorityClasses } from '../shared/priority-classes.ts';
import { MAX_CRON_JOB_NAME } from './backup.ts';
import { SUFFIX } from './names.ts';

const CRON_JOB_SUFFIX = `-${SUFFIX.backup}`;
const MAX_NAME = MAX_CRON_JOB_NAME - CRON_JOB_SUFFIX.length;

/** The rules that need the request or the cluster. The others are the kind's own, in packages/api. */
export const centralWebhook = validating(OVNCentral, {
  uses: [mayReadPriorityClasses],
  validate: async (admission, { client }) => {
    const { operation, object, previous } = admission;
    const classes = await missingPriorityClasses(client, admission, ({ spec }) => ({
      'spec.northbound.priorityClassName': spec.northbound.priorityClassName,
      'spec.southbound.priorityClassName': spec.southbound.priorityClassName,
      'spec.jobs.priorityClassName': spec.jobs?.priorityClassName,
    }));
    return {
      errors: [
        ...(operation === 'CREATE' ? checkName(object) : []),
        ...(previous ? checkTargetCluster(previous.spec.targetClusterRef, object.spec.targetClusterRef) : []),
        ...classes,
      ],
      warnings: previous && retentionWarnings(retentionDays(previous.spec), retentionDays(object.spec)),
    };
  },
});

function checkName({ metadata }: OVNCentral): FieldError[] {
  const why = `the backup CronJob appends "${CRON_JOB_SUFFIX}" and Kubernetes caps CronJob names at ${MAX_CRON_JOB_NAME} characters`;
  return metadata.name.length > MAX_NAME
    ? [{ field: 'metadata.name', message: `name must be at most ${MAX_NAME} characters: ${why}` }]
    : [];
}

function retentionWarnings(before: number, now: number): string[] {
  const effect = `the next backup run deletes the snapshots taken between ${now} and ${before} days ago, which cannot be undone`;
  return now < before ? [`spec.backup.retentionDays reduced ${before} → ${now}: ${effect}`] : [];
}
