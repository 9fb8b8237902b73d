import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { Locks } from './locks.ts';

test('holders of several names exclude each other, in whatever order they name them', async () => {
  const locks = new Locks();
  const events: string[] = [];
  const hold = (names: string[]) =>
    locks.holdAll(names, async () => {
      events.push('enter');
      await nextTurn();
      events.push('leave');
    });

  await Promise.all([hold(['a', 'b']), hold(['b', 'a', 'a']), hold(['b'])]);
  expect(events).toEqual(['enter', 'leave', 'enter', 'leave', 'enter', 'leave']);
});
