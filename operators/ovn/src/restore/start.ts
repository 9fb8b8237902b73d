import { madeBy } from '@keelson/api';
import { ConfigMap, Job } from '@keelson/api/core';
import { OVNRestore, type OVNCentral } from '@keelson/api/ovn';
import { unlessEmpty, waiting, watched, type Context, type Done, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { SUFFIX } from '../central/names.ts';
import { recallImages } from '../central/record.ts';
import { OPERATOR_NAME, type Settings } from '../settings.ts';
import type { Image } from '../shared/image.ts';
import { childName } from '../shared/labels.ts';
import { follow } from './follow.ts';
import { chooseRebuilds, planRestoreJob } from './plan.ts';

export const records = watched(ConfigMap, { labels: madeBy(OPERATOR_NAME) });

type Ctx = Context<OVNRestore>;

/** What is to be rebuilt is on record before the Job exists. */
export function start(restore: OVNRestore, central: OVNCentral, settings: Settings, ctx: Ctx): Step<Done> {
  const { namespace, name } = central.metadata;
  const launch = (): Step<Job> =>
    pipe(
      noOtherRestore(restore, ctx),
      TE.flatMapEither(() => chooseRebuilds(restore, central, Date.now())),
      TE.tapIO((rebuilds) => () => ctx.setStatus({ rebuilds: unlessEmpty(rebuilds) })),
      TE.flatMap((rebuilds) =>
        pipe(
          databaseImage(central, ctx),
          TE.flatMapEither((image) => planRestoreJob(restore, central, rebuilds, image, settings)),
        ),
      ),
      TE.tap(() => ctx.saveStatus()),
      TE.flatMap(({ body }) => ctx.children.ensure(Job, body.metadata, () => body)),
      TE.tapIO((job) => () => ctx.setStatus({ phase: 'Preparing', startTime: job.metadata.creationTimestamp })),
    );
  return pipe(
    ctx.exclusively(`restore/${namespace}/${name}`, launch),
    TE.flatMap((job) => follow(restore, central, job, ctx)),
  );
}

function noOtherRestore({ metadata, spec }: OVNRestore, ctx: Ctx): Step<unknown> {
  const isUnderWay = (other: OVNRestore): boolean =>
    other.metadata.name !== metadata.name &&
    other.spec.centralRef.name === spec.centralRef.name &&
    (other.status?.phase === 'Preparing' || other.status?.phase === 'Restoring');
  return pipe(
    ctx.list(OVNRestore, metadata.namespace),
    TE.map((restores) => restores.find(isUnderWay)?.metadata.name),
    TE.filterOrElse(
      (other) => other === undefined,
      (other) => waiting('RestoreUnderWay', `waiting for OVNRestore ${other} to end`),
    ),
  );
}

/** A rebuilt database gets the schema of the image that its members run, whatever the spec asks for by now. */
function databaseImage(central: OVNCentral, ctx: Ctx): Step<Image> {
  return pipe(
    ctx.target.get(records, childName(central, SUFFIX.record)),
    TE.flatMapNullable(
      (record) => recallImages(record)?.databases,
      () => waiting('CentralNotReady', `waiting for OVNCentral ${central.metadata.name} to record its image`),
    ),
  );
}
