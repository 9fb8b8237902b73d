import * as E from 'fp-ts/lib/Either.js';
import { Address, highestValue, readAddress, type Span } from './address.ts';
import { parseCidr, type Cidr } from './cidr.ts';
import { parseAs, type Parsed } from './text.ts';

/** Consecutive addresses. Its text is `first..last`, or the bare address when there is one. */
export class Range implements Span {
  readonly kind = 'Range';
  readonly family: Span['family'];
  readonly first: bigint;
  readonly last: bigint;

  /** Throws on a span that descends or leaves its family. */
  constructor({ family, first, last }: Span) {
    if (first < 0n || first > last || last > highestValue(family)) {
      throw new RangeError(`${first}..${last} is not an ${family} range`);
    }
    this.family = family;
    this.first = first;
    this.last = last;
  }

  toString(): string {
    const ends = this.first === this.last ? [this.first] : [this.first, this.last];
    return ends.map((value) => new Address(this.family, value).toString()).join('..');
  }

  toJSON(): string {
    return this.toString();
  }
}

function between(start: Address, end: Address): Parsed<Range> {
  if (start.family !== end.family) return E.left('it mixes IPv4 and IPv6; write one range for each family');
  if (start.value > end.value) return E.left(`it descends; write ${end.toString()}..${start.toString()}`);
  return E.right(new Range({ family: start.family, first: start.value, last: end.value }));
}

function readRange(text: string): Parsed<Range> {
  const [startText = '', endText = startText, ...extra] = text.split('..').map((part) => part.trim());
  if (extra.length > 0 || text.includes('-') || text.includes('...')) {
    return E.left('join two addresses with two dots, such as 10.0.0.1..10.0.0.9');
  }
  return E.flatMap(readAddress(startText), (start) => E.flatMap(readAddress(endText), (end) => between(start, end)));
}

/** `first..last`, or one address. */
export const parseRange = (text: string): Parsed<Range> => parseAs('an address or a range', text, readRange);

/** An address, a range or a CIDR, as the addresses that it covers. */
export const parseSpan = (text: string): Parsed<Range> =>
  text.includes('/') && !text.includes('..')
    ? E.map((cidr: Cidr) => new Range(cidr))(parseCidr(text))
    : parseRange(text);
