import { decodeJson, s, type Draft } from '@keelson/api';
import { isPodReady, Job, podsOfJob, type Pod } from '@keelson/api/core';
import type { OVNCentral } from '@keelson/api/ovn';
import { digest, invalid, waiting, type Explanation, type Failure } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import type { Image } from '../shared/image.ts';
import { causeOfFailure, ONE_DAY_SECONDS, resultOf, stateOf } from '../shared/job.ts';
import { childName, labelsOf } from '../shared/labels.ts';
import { script, scriptsMount, troubleOf } from '../shared/pod.ts';
import { clientMounts } from './clients.ts';
import { DATABASES, type PerDatabase } from './databases.ts';
import { compareVersions } from './health.ts';
import { addressEnv, backupMount, jobPod, type JobStep } from './job-pod.ts';
import type { Member } from './members.ts';
import { SUFFIX } from './names.ts';
import type { ClearedImages } from './record.ts';

// A new image takes four steps: a Job reads its schemas, the members roll, a Job converts, and the clients roll.
// Converting after the roll matters: an older ovsdb-server may not understand how a newer one logs a conversion.

export const UPGRADE_COMPONENT = 'upgrade';
export const UPGRADE_UNDER_WAY = ['RollingMembers', 'ConvertingSchema'];

const INSPECT_DEADLINE_SECONDS = 900;
const schemaVersions = s.object({ nb: s.string(), sb: s.string() });

export interface UpgradeFacts {
  readonly wanted: Image;
  readonly cleared: ClearedImages | undefined;
  /** The last schema version that each database reported. */
  readonly versions: PerDatabase<string | undefined>;
  readonly members: readonly Member[];
  readonly addresses: PerDatabase<string> | undefined;
  readonly jobs: readonly Job[];
  readonly jobPods: readonly Pod[];
}

export interface UpgradePlan {
  readonly images: ClearedImages;
  readonly jobs: readonly Draft<Job>[];
  readonly outcome: E.Either<Failure, Explanation>;
}

/** What stands in the way of the next step, and the Job that clears it. */
interface Obstacle {
  readonly failure: Failure;
  readonly job?: Draft<Job>;
}

export function planUpgrade(central: OVNCentral, facts: UpgradeFacts): UpgradePlan {
  const { wanted, cleared, versions } = facts;
  // A database that never ran has nothing to protect, and a mistyped first image must be easy to correct.
  if (!cleared || DATABASES.every(({ id }) => versions[id] === undefined)) {
    const outcome = E.right({ reason: 'SchemaCurrent', message: 'no database has reported a schema yet' });
    return { images: { databases: wanted, clients: wanted }, jobs: [], outcome };
  }

  const changed = wanted.image !== cleared.databases.image;
  const converting = changed ? unfinishedConversion(central, cleared, facts) : undefined;
  const refusal = changed ? (converting ?? inspection(central, facts)) : undefined;
  const databases = refusal ? cleared.databases : wanted;
  const catchingUp = converting ?? conversion(central, { databases, clients: cleared.clients }, facts);
  const obstacles = [...new Set([refusal, catchingUp])].filter((obstacle) => obstacle !== undefined);
  return {
    images: { databases, clients: catchingUp ? cleared.clients : databases },
    jobs: obstacles.flatMap(({ job }) => job ?? []),
    outcome: obstacles[0]
      ? E.left(obstacles[0].failure)
      : E.right({
          reason: 'SchemaCurrent',
          message: `Northbound has schema ${versions.nb ?? 'unknown'}, Southbound ${versions.sb ?? 'unknown'}`,
        }),
  };
}

function inspection(central: OVNCentral, { wanted, versions, jobs, jobPods }: UpgradeFacts): Obstacle | undefined {
  const mounts = [scriptsMount(childName(central, SUFFIX.scripts))];
  const job = upgradeJob(
    central,
    { name: 'inspect', image: wanted, command: script('inspect-image.sh'), mounts },
    wanted,
    INSPECT_DEADLINE_SECONDS,
  );
  const live = jobs.find(({ metadata }) => metadata.name === job.body.metadata.name);
  const reading = `reading the schemas of ${wanted.image} before any member runs it`;
  if (!live || stateOf(live) === 'Running') {
    return { job, failure: waiting('InspectingImage', reading + troubleOf(live ? podsOfJob(live, jobPods) : [])) };
  }
  if (stateOf(live) === 'Failed') {
    const advice = `correct spec.image, or delete Job ${live.metadata.name} to try again`;
    return {
      job,
      failure: invalid(
        'ImageUnusable',
        `${wanted.image} is not rolled out: ${causeOfFailure(live, jobPods)}; ${advice}`,
      ),
    };
  }

  const offered = decodeJson(schemaVersions, resultOf(live, jobPods, 'inspect'));
  // The answer went with the pod. Without its Job in the plan, the question is asked again.
  if (!offered) return { failure: waiting('InspectingImage', reading, 1000) };
  const lowered = DATABASES.find(({ id }) => compareVersions(offered[id], versions[id] ?? '') < 0);
  if (!lowered) return undefined;
  const comparison = `its ${lowered.title} schema ${offered[lowered.id]} is older than the database's ${versions[lowered.id]}`;
  const advice = 'set spec.image back, or restore a snapshot from before the upgrade into a new OVNCentral';
  return {
    job,
    failure: invalid('SchemaDowngradeRefused', `${wanted.image} is not rolled out: ${comparison}; ${advice}`),
  };
}

/** Until its result is reported, the versions that an inspection would compare with are out of date. */
function unfinishedConversion(central: OVNCentral, cleared: ClearedImages, facts: UpgradeFacts): Obstacle | undefined {
  const obstacle = conversion(central, cleared, facts);
  const live = facts.jobs.find(({ metadata }) => metadata.name === obstacle?.job?.body.metadata.name);
  return live && stateOf(live) !== 'Failed' ? obstacle : undefined;
}

function conversion(
  central: OVNCentral,
  { databases, clients }: ClearedImages,
  facts: UpgradeFacts,
): Obstacle | undefined {
  const { members, addresses, jobs, jobPods } = facts;
  const upgrading = clients.image !== databases.image;
  const settled = members.filter(
    ({ pod, report }) =>
      pod && isPodReady(pod) && pod.spec?.containers[0]?.image === databases.image && report?.schemaVersion,
  );
  const reports = settled.flatMap(({ report }) => report ?? []);
  const outdated = reports.some(
    ({ schemaVersion, imageSchemaVersion }) => compareVersions(schemaVersion, imageSchemaVersion) < 0,
  );
  const step = {
    name: 'convert',
    image: databases,
    command: script('convert.sh'),
    mounts: [...clientMounts(central), backupMount(central)],
  };
  const job = addresses && upgradeJob(central, { ...step, env: addressEnv(addresses) }, databases.image);
  const live = jobs.find(({ metadata }) => metadata.name === job?.body.metadata.name);

  const allSettled = settled.length === members.length;
  if (live && stateOf(live) === 'Failed' && (outdated || !allSettled)) {
    const message = `${causeOfFailure(live, jobPods)}; delete Job ${live.metadata.name} to try again`;
    return { job, failure: invalid('SchemaConversionFailed', message) };
  }
  if ((live && stateOf(live) === 'Running') || (outdated && (allSettled || live))) {
    const trouble = troubleOf(live ? podsOfJob(live, jobPods) : []);
    return {
      job,
      failure: waiting('ConvertingSchema', `converting the databases to the schemas of ${databases.image}${trouble}`),
    };
  }
  if (allSettled || !upgrading) return undefined;
  const progress = `${settled.length} of ${members.length} members are ready on ${databases.image}`;
  return { failure: waiting('RollingMembers', `${progress}; northd and the relays follow when all are`) };
}

function upgradeJob(central: OVNCentral, step: JobStep, identity: unknown, activeDeadlineSeconds?: number): Draft<Job> {
  const labels = labelsOf(central, UPGRADE_COMPONENT);
  return Job.draft({
    metadata: { name: childName(central, `${step.name}-${digest(identity, 8)}`), labels },
    spec: {
      backoffLimit: 2,
      activeDeadlineSeconds,
      ttlSecondsAfterFinished: ONE_DAY_SECONDS,
      template: jobPod(central, labels, [step]),
    },
  });
}
