import * as E from 'fp-ts/lib/Either.js';
import ipaddr from 'ipaddr.js';
import { parseAs, type Parsed } from './text.ts';

export type Family = 'IPv4' | 'IPv6';

export const FAMILIES: readonly Family[] = ['IPv4', 'IPv6'];
export const BITS: Readonly<Record<Family, number>> = { IPv4: 32, IPv6: 128 };

/** A run of addresses, both ends included. Addresses, ranges and CIDRs are all spans, so any two can be compared. */
export interface Span {
  readonly family: Family;
  readonly first: bigint;
  readonly last: bigint;
}

export const highestValue = (family: Family): bigint => (1n << BigInt(BITS[family])) - 1n;

/** One address. `String(address)` and JSON give the canonical text (RFC 5952 for IPv6). */
export class Address implements Span {
  readonly kind = 'Address';
  readonly family: Family;
  readonly value: bigint;

  /** Throws on a value outside the family. Use `parseAddress` for text and `offset` for arithmetic. */
  constructor(family: Family, value: bigint) {
    if (value < 0n || value > highestValue(family)) throw new RangeError(`${value} is not an ${family} address`);
    this.family = family;
    this.value = value;
  }

  get first(): bigint {
    return this.value;
  }

  get last(): bigint {
    return this.value;
  }

  toString(): string {
    const bytes = Buffer.from(this.value.toString(16).padStart(BITS[this.family] / 4, '0'), 'hex');
    const address = ipaddr.fromByteArray([...bytes]);
    return address instanceof ipaddr.IPv6 ? address.toRFC5952String() : address.toString();
  }

  toJSON(): string {
    return this.toString();
  }
}

function fromLibrary(family: Family, address: ipaddr.IPv4 | ipaddr.IPv6): Address {
  const value = address.toByteArray().reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return new Address(family, value);
}

// ipaddr.js follows inet_aton, which reads 010 as 8 and 10.1 as 10.0.0.1. Other programs disagree, so neither gets in.
function readIPv4(text: string): Parsed<Address> {
  const parts = text.split('.');
  if (!parts.every((part) => /^\d+$/.test(part))) {
    return E.left('write four decimal numbers such as 10.0.0.1, or an IPv6 address such as fd00::1');
  }
  if (parts.length !== 4) return E.left(`it needs four numbers and has ${parts.length}; write it like 10.0.0.1`);
  const padded = parts.find((part) => /^0\d/.test(part));
  if (padded !== undefined) {
    return E.left(`${padded} has a leading zero, which some programs read as octal; remove the zero`);
  }
  const tooBig = parts.find((part) => Number(part) > 255);
  if (tooBig !== undefined) return E.left(`${tooBig} is too big; each number must be from 0 to 255`);
  return E.right(fromLibrary('IPv4', ipaddr.IPv4.parse(text)));
}

/** Rewrites a dotted tail as two groups, because ipaddr.js is lax about it and reads ::1.2.3.4 as ::ffff:1.2.3.4. */
function withoutDottedTail(text: string): Parsed<string> {
  const tailStart = text.lastIndexOf(':') + 1;
  if (!text.includes('.', tailStart)) return E.right(text);
  const asGroups = ({ value }: Address): string =>
    `${text.slice(0, tailStart)}${(value >> 16n).toString(16)}:${(value & 0xffffn).toString(16)}`;
  return E.map(asGroups)(readIPv4(text.slice(tailStart)));
}

function hasIPv6Shape(text: string): boolean {
  const halves = text.split('::');
  const groups = halves.flatMap((half) => (half === '' ? [] : half.split(':')));
  const countFits = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return countFits && groups.every((group) => /^[0-9a-f]{1,4}$/i.test(group));
}

function readIPv6(text: string): Parsed<Address> {
  if (text.includes('%')) return E.left('it has a zone; remove the % and what follows it');
  if (text.startsWith('[') || /^[\d.]+:\d+$/.test(text)) return E.left('write it without brackets or a port');
  return E.flatMap(withoutDottedTail(text), (groups) => {
    if (!hasIPv6Shape(groups)) {
      return E.left('write eight groups of up to four hex digits, with at most one ::, such as fd00::1');
    }
    const address = ipaddr.IPv6.parse(groups);
    return address.isIPv4MappedAddress()
      ? E.left(`programs disagree on the family of an IPv4-mapped address; write ${address.toIPv4Address().toString()}`)
      : E.right(fromLibrary('IPv6', address));
  });
}

/** Like `parseAddress`, but complains with the bare cause, for parsers of larger forms. */
export function readAddress(text: string): Parsed<Address> {
  if (text === '') return E.left('the address is missing; write one such as 10.0.0.1 or fd00::1');
  if (text.includes('/')) return E.left('it has a prefix length; remove the / and what follows it');
  return text.includes(':') ? readIPv6(text) : readIPv4(text);
}

export const parseAddress = (text: string): Parsed<Address> => parseAs('an IP address', text, readAddress);

/** The address `distance` further on, or further back when negative. */
export function offset(address: Address, distance: bigint | number): Parsed<Address> {
  const value = address.value + BigInt(distance);
  return value < 0n || value > highestValue(address.family)
    ? E.left(`${address.toString()} moved by ${distance} is outside the ${address.family} address space`)
    : E.right(new Address(address.family, value));
}
