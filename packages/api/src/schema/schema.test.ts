import { expect, test } from '@jest/globals';
import * as E from 'fp-ts/lib/Either.js';
import { matchesSelector, selectorText } from '../core/index.ts';
import { parseQuantity, s } from '../index.ts';

const route = s.object({ name: s.dnsLabel(), metric: s.int32({ minimum: 1 }).default(10) });
const spec = s.object({
  routes: s.array(route, { keys: ['name'], maxItems: 3 }).optional(),
  storage: s.object({ size: s.quantity().default('1Gi') }).default({}),
  labels: s.map(s.string({ maxLength: 2 })).optional(),
});

test('fills nested defaults, reads null as absent, keeps unknown fields and leaves its input alone', () => {
  const input = { routes: [{ name: 'a' }], labels: null, later: true };
  expect(spec.decode(input)).toStrictEqual(
    E.right({ routes: [{ name: 'a', metric: 10 }], storage: { size: '1Gi' }, later: true }),
  );
  expect(input).toEqual({ routes: [{ name: 'a' }], labels: null, later: true });
});

test('names every bad field at once', () => {
  expect(spec.decode({ routes: [{ name: 'a' }, { name: 'a' }, { metric: 0 }], labels: { 'a.b': 7 } })).toEqual(
    E.left([
      { field: 'routes[1]', message: 'repeats the name of an earlier item' },
      { field: 'routes[2].name', message: 'is required' },
      { field: 'routes[2].metric', message: 'must be at least 1' },
      { field: 'labels[a.b]', message: 'must be a string; put it in quotes' },
    ]),
  );
});

test('refuses an overlong list without reading its items', () => {
  expect(spec.decode({ routes: [1, 2, 3, 4] })).toEqual(
    E.left([{ field: 'routes', message: 'may have at most 3 entries, and has 4' }]),
  );
});

test('counts characters as the API server does', () => {
  expect(E.isRight(spec.decode({ labels: { a: '🚢🚢' } }))).toBe(true);
  expect(E.isRight(spec.decode({ labels: { a: 'abc' } }))).toBe(false);
});

test.each([
  ['700m', 0.7],
  ['1.5Gi', 1610612736],
  ['1e3', 1000],
  ['1E', 1e18],
  ['1 Gi', undefined],
])('reads the quantity %s', (text, value) => {
  expect(parseQuantity(text)).toBe(value);
});

test('a selector matches labels and prints as a query', () => {
  const selector = {
    matchLabels: { a: '1' },
    matchExpressions: [
      { key: 'b', operator: 'NotIn', values: ['2'] },
      { key: 'constructor', operator: 'DoesNotExist' },
    ],
  } as const;
  expect(matchesSelector(selector, { a: '1' })).toBe(true);
  expect(matchesSelector(selector, { a: '1', b: '2' })).toBe(false);
  expect(selectorText(selector)).toBe('a=1,b notin (2),!constructor');
});
