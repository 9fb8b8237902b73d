import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import * as ip from './index.ts';

const seeded = { seed: 20260102, numRuns: 300 };
const cidr = (text) => ip.orThrow(ip.parseCidr(text));
const address = (text) => ip.orThrow(ip.parseAddress(text));

// Small spans, so that a plain set of addresses can be the model.
const span = fc
  .tuple(fc.constantFrom(...ip.FAMILIES), fc.bigInt(0n, 40n), fc.bigInt(0n, 20n))
  .map(([family, first, extra]) => new ip.Range({ family, first, last: first + extra }));
const listed = (spans) =>
  spans.flatMap((s) => Array.from({ length: Number(ip.size(s)) }, (_, i) => `${s.family} ${s.first + BigInt(i)}`));
const setOf = (...spans) => new Set(listed(spans));

test('contains, overlaps and equals agree with sets of addresses, across families', async () => {
  await fc.assert(
    fc.property(span, span, (a, b) => {
      expect(ip.contains(a, b)).toBe(setOf(a).isSupersetOf(setOf(b)));
      expect(ip.overlaps(a, b)).toBe(!setOf(a).isDisjointFrom(setOf(b)));
      expect(ip.equals(a, b)).toBe(setOf(a).symmetricDifference(setOf(b)).size === 0);
    }),
    seeded,
  );
});

test('merging keeps every address and leaves a gap between neighbours', async () => {
  await fc.assert(
    fc.property(fc.array(span), (spans) => {
      const merged = ip.mergeRanges(spans);
      expect(setOf(...merged)).toEqual(setOf(...spans));
      const apart = (range, i) => merged[i].family < range.family || merged[i].last + 1n < range.first;
      expect(merged.slice(1).every(apart)).toBe(true);
    }),
    seeded,
  );
});

test('subtracting leaves the free addresses in order', async () => {
  await fc.assert(
    fc.property(span, fc.array(span, { maxLength: 4 }), (whole, taken) => {
      expect(listed(ip.subtract(whole, taken))).toEqual(listed([whole]).filter((one) => !setOf(...taken).has(one)));
    }),
    seeded,
  );
});

test('the CIDRs of a range cover it exactly', async () => {
  expect(ip.toCidrs(ip.orThrow(ip.parseRange('10.0.0.1..10.0.0.7'))).join()).toBe(
    '10.0.0.1/32,10.0.0.2/31,10.0.0.4/30',
  );
  expect(ip.toCidrs(cidr('::/0')).join()).toBe('::/0');
  await fc.assert(
    fc.property(span, (range) => {
      expect(listed(ip.toCidrs(range))).toEqual(listed([range]));
    }),
    seeded,
  );
});

test('sub-blocks tile their network in order', async () => {
  const network = fc.constantFrom(cidr('172.31.191.0/24'), cidr('fd00::/48'), cidr('0.0.0.0/0'));
  await fc.assert(
    fc.property(network, fc.nat(6), (whole, extraBits) => {
      const length = whole.prefixLength + extraBits;
      const count = Number(ip.subBlockCount(whole, length));
      const blocks = Array.from({ length: count }, (_, index) => ip.orThrow(ip.subBlock(whole, length, index)));
      expect(ip.mergeRanges(blocks)).toEqual([new ip.Range(whole)]);
      expect(blocks).toEqual(blocks.toSorted(ip.compare));
      expect(E.isLeft(ip.subBlock(whole, length, count))).toBe(true);
    }),
    { ...seeded, numRuns: 30 },
  );
  expect(ip.subBlockCount(cidr('10.0.0.0/24'), 23)).toBe(0n);
});

test('arithmetic is exact beyond 64 bits and stops at the edges', () => {
  expect(ip.size(cidr('fd00::/48'))).toBe(2n ** 80n);
  expect(ip.nth(cidr('fd00::/48'), 2n ** 64n + 1n)).toEqual(E.right(address('fd00:0:0:1::1')));
  expect(ip.nth(cidr('10.0.0.0/30'), 4)).toEqual(E.left(expect.stringContaining('holds 4 addresses')));
  expect(ip.offset(address('10.0.1.0'), -1)).toEqual(E.right(address('10.0.0.255')));
  expect(E.isLeft(ip.offset(address('255.255.255.255'), 1))).toBe(true);
});

test.each([
  ['10.0.0.0/24', '10.0.0.1..10.0.0.254'],
  ['10.0.0.0/31', '10.0.0.0..10.0.0.1'],
  ['fd00::/126', 'fd00::1..fd00::3'],
])('the hosts of %s are %s', (network, range) => {
  expect(String(ip.hosts(cidr(network)))).toBe(range);
});

test.each([
  ['10.0.0.0/8', undefined],
  ['126.0.0.0/7', 'loopback'],
  ['fe80::/64', 'link-local'],
  ['239.1.1.1/32', 'multicast'],
])('the special use of %s is %s', (network, use) => {
  expect(ip.specialUse(cidr(network))).toBe(use);
});
