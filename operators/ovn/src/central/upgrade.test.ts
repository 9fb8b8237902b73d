import { expect, test } from '@jest/globals';
import * as E from 'fp-ts/lib/Either.js';
import { aCentral, aMember, anImage, ran } from '../../test/fixtures.ts';
import { planUpgrade, type UpgradeFacts } from './upgrade.ts';

const [old, next] = [anImage('old'), anImage('next')];
const rolled = (schemaVersion: string) =>
  ['a', 'b'].map((name) => aMember(name, { schemaVersion, imageSchemaVersion: '7.11.0' }, { image: 'next' }));

function plan(facts: Partial<UpgradeFacts>) {
  const { images, jobs, outcome } = planUpgrade(aCentral(), {
    wanted: next,
    cleared: { databases: old, clients: old },
    versions: { nb: '7.9.0', sb: '20.27.0' },
    members: [aMember('a'), aMember('b')],
    addresses: { nb: 'ssl:nb', sb: 'ssl:sb' },
    jobs: [],
    jobPods: [],
    ...facts,
  });
  return {
    state: [E.toUnion(outcome).reason, images.databases.image, images.clients.image],
    job: jobs[0],
    message: E.toUnion(outcome).message,
  };
}

function after(facts: Partial<UpgradeFacts>, type: 'Complete' | 'Failed' | 'Running', message?: string) {
  const { job } = plan(facts);
  if (!job) throw new Error('no Job is planned');
  return ran(job, type, message);
}

const midway = { cleared: { databases: next, clients: old }, members: rolled('7.9.0') };

test('inspects, rolls the members, converts, and only then moves the clients', () => {
  expect(plan({}).state).toEqual(['InspectingImage', 'old', 'old']);
  expect(plan(after({}, 'Complete', '{"nb":"7.11.0","sb":"20.27.0"}')).state).toEqual([
    'RollingMembers',
    'next',
    'old',
  ]);
  expect(plan({ ...midway, members: [...rolled('7.9.0'), aMember('c')] })).toMatchObject({
    state: ['RollingMembers', 'next', 'old'],
    job: undefined,
  });
  expect(plan(midway).state).toEqual(['ConvertingSchema', 'next', 'old']);
  expect(plan({ ...midway, ...after(midway, 'Complete'), members: rolled('7.11.0') })).toMatchObject({
    state: ['SchemaCurrent', 'next', 'next'],
    job: undefined,
  });
});

test('keeps a finished conversion until the members report it, so that it never runs twice', () => {
  const finished = after(midway, 'Complete');
  expect(plan({ ...midway, ...finished, members: [...rolled('7.9.0'), { name: 'c' }] }).job?.body.metadata.name).toBe(
    finished.jobs[0]?.metadata.name,
  );
});

test('refuses an image that would lower either schema, or that cannot be read', () => {
  expect(plan(after({}, 'Complete', '{"nb":"7.11.0","sb":"20.9.0"}')).state).toEqual([
    'SchemaDowngradeRefused',
    'old',
    'old',
  ]);
  expect(plan(after({}, 'Failed', 'no schema'))).toMatchObject({
    state: ['ImageUnusable', 'old', 'old'],
    message: expect.stringContaining('no schema'),
  });
});

test('asks again when the answer has gone with its pod', () => {
  expect(plan({ ...after({}, 'Complete'), jobPods: [] })).toMatchObject({
    state: ['InspectingImage', 'old', 'old'],
    job: undefined,
  });
});

test('going back is possible after a failed conversion, but not during one', () => {
  expect(plan({ ...midway, ...after(midway, 'Failed') }).state).toEqual(['SchemaConversionFailed', 'next', 'old']);
  expect(plan({ ...midway, ...after(midway, 'Failed'), wanted: old }).state[0]).toBe('InspectingImage');
  expect(plan({ ...midway, ...after(midway, 'Running'), wanted: old }).state).toEqual([
    'ConvertingSchema',
    'next',
    'old',
  ]);
});

test('a mistyped first image is replaced at once', () => {
  expect(plan({ versions: { nb: undefined, sb: undefined } }).state).toEqual(['SchemaCurrent', 'next', 'next']);
});
