import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseDuration } from './duration.ts';

test('any number of seconds reads the same however it is spelt, and not without its unit', async () => {
  const property = fc.property(fc.integer({ min: 1, max: 1e7 }), (seconds) => {
    const clock = `${Math.floor(seconds / 3600)}h${Math.floor(seconds / 60) % 60}m${seconds % 60}s`;
    expect([clock, `${seconds}s`].map(parseDuration)).toEqual([seconds * 1000, seconds * 1000]);
    for (const wrong of [`${seconds}`, `-${clock}`, `${seconds}ms`, `1.${seconds}h`])
      expect(() => parseDuration(wrong)).toThrow('Write it like');
  });
  await fc.assert(property, { seed: 1 });
});
