import { expect, test } from '@jest/globals';
import { operatorsWithScenarios, scenarioOf, Stage, withApiFaults } from '../src/faults/index.ts';

/** Each fault may cost the pass that it hit, a read to learn what happened, and a list after a 410. */
const REQUESTS_PER_FAULT = 8;

test.each(operatorsWithScenarios())(
  '%s converges behind a failing API server, with a bounded number of requests',
  async (name) => {
    await Stage.with(await scenarioOf(name), async (stage) => {
      const { injected, requests } = await withApiFaults(stage, 1);
      expect(injected).toBeGreaterThan(0);
      expect(requests).toBeLessThan(2 * stage.cleanRequests + REQUESTS_PER_FAULT * injected);
    });
  },
);
