import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Store } from './store.ts';
import { Dependencies } from './topics.ts';

const entry = (name: string, version: number) => ({
  applied: undefined,
  object: {
    apiVersion: 'v1',
    kind: 'K',
    metadata: { name, uid: name, resourceVersion: String(version), creationTimestamp: '' },
  },
});

test('whenever answers and watch events arrive, the store never goes back and ends as the server is', async () => {
  const change = fc.record({ name: fc.constantFrom('a', 'b'), deleted: fc.boolean(), answerAt: fc.option(fc.nat(12)) });
  await fc.assert(
    fc.property(fc.array(change, { maxLength: 12 }), (history) => {
      const store = new Store(false);
      const newest = new Map<string, number>();
      const expectNoRegression = () => {
        for (const { object } of store.entries()) {
          const version = Number(object.metadata.resourceVersion);
          expect(version).toBeGreaterThanOrEqual(newest.get(object.metadata.name) ?? 0);
          newest.set(object.metadata.name, version);
        }
      };
      for (let now = 0; now <= 12; now++) {
        for (const [n, { name, deleted, answerAt }] of history.entries()) {
          if (answerAt === now && !deleted) store.overtake(entry(name, n + 1));
          expectNoRegression();
        }
        const event = history[now];
        if (event)
          store.observe(
            entry(event.name, now + 1).object,
            event.deleted ? undefined : () => entry(event.name, now + 1),
          );
        expectNoRegression();
      }
      for (const name of ['a', 'b']) {
        const last = history.findLastIndex((item) => item.name === name);
        expect(store.get(name)).toEqual(last < 0 || history[last]?.deleted ? undefined : entry(name, last + 1));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a list keeps what we wrote after its snapshot', () => {
  const store = new Store(false);
  store.beginList();
  store.overtake(entry('new', 9));
  store.finishList(new Map([['old', entry('old', 3)]]), '5', 'background');
  expect([store.get('new'), store.get('old')]).toEqual([entry('new', 9), entry('old', 3)]);
});

test('a reader hears only of what its last pass read', () => {
  const store = new Store(false);
  const woken: unknown[] = [];
  const reader = new Dependencies({ wake: (_, version) => woken.push(version) });
  for (const name of ['a', 'b']) {
    store.get(name, reader);
    reader.settle();
  }
  store.overtake(entry('a', 1));
  store.overtake(entry('b', 2));
  expect(woken).toEqual(['2']);
  reader.settle();
  expect(store.inUse).toBe(false);
});
