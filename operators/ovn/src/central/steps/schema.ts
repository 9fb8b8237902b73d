import { Job } from '@keelson/api/core';
import type { OVNCentral } from '@keelson/api/ovn';
import { allOf, type Context, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { conditionStep, failingAs } from '../../shared/steps.ts';
import type { UpgradePlan } from '../upgrade.ts';

export const SCHEMA_CONDITION = 'SchemaReady';

export function schemaStep({ jobs, outcome }: UpgradePlan, ctx: Context<OVNCentral>): Step<unknown> {
  const work = pipe(
    allOf(jobs.map(({ body }) => ctx.children.ensure(Job, body.metadata, () => body))),
    TE.flatMap(() => ctx.children.prune(Job)),
    failingAs('UpgradeError'),
    TE.flatMapEither(() => outcome),
  );
  return conditionStep(ctx, SCHEMA_CONDITION, work);
}
