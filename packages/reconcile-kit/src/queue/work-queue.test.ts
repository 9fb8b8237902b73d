import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { Metrics } from '../metrics.ts';
import { WorkQueue, type Next } from './work-queue.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

function queueOf(concurrency: number, work: (key: string) => Promise<Next> = () => Promise.resolve({})) {
  const ran: string[] = [];
  const queue = new WorkQueue({
    name: 'test',
    concurrency,
    metrics: new Metrics(),
    work: (key) => (ran.push(key), work(key)),
  });
  return { queue, ran };
}

test('runs a key once however often it was added, and once more if it was added while running', async () => {
  const gate = Promise.withResolvers<Next>();
  const { queue, ran } = queueOf(4, () => gate.promise);
  for (let n = 0; n < 3; n++) queue.add('a', 'fresh');
  await jest.runAllTimersAsync();
  for (let n = 0; n < 3; n++) queue.add('a', 'fresh');
  await jest.runAllTimersAsync();
  expect(ran).toEqual(['a']);
  gate.resolve({});
  await jest.runAllTimersAsync();
  expect(ran).toEqual(['a', 'a']);
});

test('runs no more at once than it may', async () => {
  const { queue, ran } = queueOf(2, () => new Promise(() => undefined));
  for (const key of ['a', 'b', 'c']) queue.add(key, 'fresh');
  await jest.runAllTimersAsync();
  expect(ran).toEqual(['a', 'b']);
});

test('an edit goes ahead of start-up work, also for a key that was already waiting', async () => {
  const { queue, ran } = queueOf(1);
  for (const key of ['a', 'b', 'c']) queue.add(key, 'background');
  queue.add('c', 'fresh');
  await jest.runAllTimersAsync();
  expect(ran).toEqual(['c', 'a', 'b']);
});

test("one tenant's 5,000 objects starve neither another tenant nor background work", async () => {
  const { queue, ran } = queueOf(1);
  for (let n = 0; n < 5000; n++) queue.add(`big/${n}`, 'fresh');
  queue.add('small/edit', 'fresh');
  queue.add('small/retry', 'background');
  await jest.advanceTimersByTimeAsync(20);
  expect(ran.slice(0, 10)).toEqual(expect.arrayContaining(['small/edit', 'small/retry']));
  await queue.stop();
});

test('background work leaves most workers free while people are editing', async () => {
  const { queue, ran } = queueOf(8, () => new Promise(() => undefined));
  queue.add('edit', 'fresh');
  for (let n = 0; n < 20; n++) queue.add(`old-${n}`, 'background');
  await jest.runAllTimersAsync();
  queue.add('next-edit', 'fresh');
  await jest.runAllTimersAsync();
  expect(ran).toEqual(['edit', 'old-0', 'old-1', 'next-edit']);
});

test('backs off for each key alone, and starts afresh after a success', async () => {
  let failing = true;
  const { queue, ran } = queueOf(1, (key) => Promise.resolve({ retry: key === 'bad' && failing }));
  queue.add('bad', 'fresh');
  await jest.advanceTimersByTimeAsync(60_000);
  expect(ran.length).toBeGreaterThan(8);
  expect(ran.length).toBeLessThan(13);

  for (failing of [false, true]) {
    ran.length = 0;
    queue.add('bad', 'fresh');
    await jest.advanceTimersByTimeAsync(60);
  }
  expect(ran).toEqual(['bad', 'bad']);
  await queue.stop();
});
