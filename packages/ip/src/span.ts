import * as E from 'fp-ts/lib/Either.js';
import { Address, BITS, FAMILIES, type Span } from './address.ts';
import { Cidr } from './cidr.ts';
import { Range } from './range.ts';
import type { Parsed } from './text.ts';

export const size = (span: Span): bigint => span.last - span.first + 1n;
export const firstAddress = (span: Span): Address => new Address(span.family, span.first);
export const lastAddress = (span: Span): Address => new Address(span.family, span.last);

/** False across families, like `overlaps` and `equals`. */
export const contains = (outer: Span, inner: Span): boolean =>
  outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;

export const overlaps = (a: Span, b: Span): boolean => a.family === b.family && a.first <= b.last && b.first <= a.last;

export const equals = (a: Span, b: Span): boolean => compare(a, b) === 0;

/** For sorting: IPv4 first, then by first address, then the wider span first. */
export const compare = (a: Span, b: Span): number =>
  FAMILIES.indexOf(a.family) - FAMILIES.indexOf(b.family) ||
  Math.sign(Number(a.first - b.first)) ||
  Math.sign(Number(b.last - a.last));

/** The address at `index`, counting from 0: in a CIDR, 0 is the network's own address. */
export function nth(span: Cidr | Range, index: bigint | number): Parsed<Address> {
  return index < 0 || index >= size(span)
    ? E.left(`${span.toString()} holds ${size(span)} addresses, so it has none at index ${index}; use a larger network`)
    : E.right(new Address(span.family, span.first + BigInt(index)));
}

/** What hosts may use: all but the network's address and IPv4's broadcast. Networks of one or two addresses lose none. */
export function hosts(cidr: Cidr): Range {
  if (size(cidr) <= 2n) return new Range(cidr);
  return new Range({
    family: cidr.family,
    first: cidr.first + 1n,
    last: cidr.last - (cidr.family === 'IPv4' ? 1n : 0n),
  });
}

/** The same addresses as the fewest ranges, sorted. */
export function mergeRanges(spans: readonly Span[]): Range[] {
  const merged: Range[] = [];
  for (const span of spans.toSorted(compare)) {
    const previous = merged.at(-1);
    if (previous?.family !== span.family || span.first > previous.last + 1n) merged.push(new Range(span));
    else if (span.last > previous.last) {
      merged[merged.length - 1] = new Range({ family: span.family, first: previous.first, last: span.last });
    }
  }
  return merged;
}

/** What is left of `span` without `taken`, sorted. The first address of the result is the lowest free one. */
export function subtract(span: Span, taken: readonly Span[]): Range[] {
  const { family, last } = span;
  const free: Range[] = [];
  let first = span.first;
  for (const hole of mergeRanges(taken.filter((other) => overlaps(span, other)))) {
    if (hole.first > first) free.push(new Range({ family, first, last: hole.first - 1n }));
    first = hole.last + 1n;
  }
  return first <= last ? [...free, new Range({ family, first, last })] : free;
}

/** The fewest CIDRs that cover exactly `span`. */
export function toCidrs(span: Span): Cidr[] {
  const cidrs: Cidr[] = [];
  for (let next = span.first; next <= span.last;) {
    const start = new Address(span.family, next);
    let cidr = new Cidr(start);
    for (let length = BITS[span.family] - 1; length >= 0; length--) {
      const wider = new Cidr(start, length);
      if (wider.first !== next || wider.last > span.last) break;
      cidr = wider;
    }
    cidrs.push(cidr);
    next = cidr.last + 1n;
  }
  return cidrs;
}
