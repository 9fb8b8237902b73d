import { expect, test } from '@jest/globals';
import {
  operatorsWithScenarios,
  scenarioOf,
  Stage,
  withApiFaults,
  withCrashAfterEachWrite,
} from '@keelson/testing/faults';

// These start control planes of their own, and need no pods. They are here because they are too long for `make test`.

test.each(operatorsWithScenarios())(
  '%s ends with the same children when killed after each write, and under more faults',
  async (name) => {
    await Stage.with(await scenarioOf(name), async (stage) => {
      expect(await withCrashAfterEachWrite(stage)).toBeGreaterThan(1);
      for (const seed of [2, 3]) expect((await withApiFaults(stage, seed)).injected).toBeGreaterThan(0);
    });
  },
);
