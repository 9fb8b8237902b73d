import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  operatorsWithScenarios,
  scenarioOf,
  Stage,
  withApiFaults,
  withFailingObject,
  withPausedLeader,
  withUndecodableObjects,
} from '../src/faults/index.ts';

const SEED = 1;
/** Each fault may cost the pass that it hit, a read to learn what happened, and a list after a 410. */
const REQUESTS_PER_FAULT = 8;

describe.each(operatorsWithScenarios())('%s', (name) => {
  let stage: Stage;
  beforeAll(async () => {
    stage = await Stage.start(await scenarioOf(name));
  });
  afterAll(() => stage?.plane.stop());

  test('converges behind a failing API server, with a bounded number of requests', async () => {
    const { injected, requests } = await withApiFaults(stage, SEED);
    expect(injected).toBeGreaterThan(0);
    expect(requests).toBeLessThan(2 * stage.rehearsal.requests.length + REQUESTS_PER_FAULT * injected);
  });

  test('a paused leader that wakes after losing its lease stops, and undoes nothing', async () => {
    const report = await withPausedLeader(stage, SEED);
    expect(report).toMatchObject({ exitCode: 1, landed: [] });
    expect(report.writesAfterWaking.length).toBeLessThanOrEqual(1);
    expect(report.log).toContain('the lease was lost');
    expect(report.lateWrites).toBeGreaterThan(1);
  });

  test('an object that always fails holds up no other tenant', async () => {
    expect(await withFailingObject(stage, SEED)).toBeGreaterThan(1);
  });

  test('an object that cannot be decoded is reported, and stops nothing else', async () => {
    const reports = await withUndecodableObjects(stage, SEED);
    expect(reports.some(({ verdict }) => verdict !== undefined)).toBe(true);
    for (const { field, warning, verdict } of reports) {
      expect(warning).toContain(`${field}: must be`);
      expect([`False: ${warning}`, undefined]).toContain(verdict);
    }
  });
});
