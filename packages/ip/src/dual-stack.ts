import * as E from 'fp-ts/lib/Either.js';
import type { Family } from './address.ts';
import { quote, type Parsed } from './text.ts';

export interface OfFamily {
  readonly family: Family;
  toString(): string;
}

/** At most one value for each family: `stack[address.family]` is the one that matches an address. */
export type DualStack<A> = Readonly<Partial<Record<Family, A>>>;

type Parser<A> = (text: string) => Parsed<A>;

/** Parses a list, or comma-separated text, and stops at the first bad entry. Blank text is an empty list. */
export function parseList<A>(input: string | readonly string[], parse: Parser<A>): Parsed<readonly A[]> {
  if (typeof input !== 'string') return E.traverseArray(parse)(input);
  if (input.trim() === '') return E.right([]);
  const entries = input.split(',');
  return entries.some((entry) => entry.trim() === '')
    ? E.left(`${quote(input)} has an empty entry; remove the extra comma`)
    : E.traverseArray(parse)(entries.map((entry) => entry.trim()));
}

/** One value, or one for each family in either order, such as `10.0.0.0/24,fd00::/64`. */
export function parseDualStack<A extends OfFamily>(
  input: string | readonly string[],
  parse: Parser<A>,
): Parsed<DualStack<A>> {
  return E.flatMap(parseList(input, parse), (values) => {
    if (values.length === 0) return E.left('the value is empty; give an IPv4 value, an IPv6 value, or one of each');
    const stack: Partial<Record<Family, A>> = {};
    for (const value of values) {
      const earlier = stack[value.family];
      if (earlier !== undefined) {
        return E.left(
          `${earlier.toString()} and ${value.toString()} are both ${value.family}; keep one for each family`,
        );
      }
      stack[value.family] = value;
    }
    return E.right(stack);
  });
}

/** IPv4 first. */
export const members = <A>(stack: DualStack<A>): A[] => [stack.IPv4, stack.IPv6].filter((value) => value !== undefined);

/** Comma-separated, IPv4 first, as Kube-OVN wants it. */
export const formatDualStack = (stack: DualStack<OfFamily>): string => members(stack).join(',');

export function protocolOf(stack: DualStack<unknown>): Family | 'Dual' {
  if (stack.IPv6 === undefined) return 'IPv4';
  return stack.IPv4 === undefined ? 'IPv6' : 'Dual';
}

/** Narrows a parser to one family: `only('IPv4', parseCidr)`. */
export const only =
  <A extends OfFamily>(family: Family, parse: Parser<A>): Parser<A> =>
  (text) =>
    E.flatMap(parse(text), (value) =>
      value.family === family ? E.right(value) : E.left(`${quote(text)} is ${value.family}; give an ${family} value`),
    );
