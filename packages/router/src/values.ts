import { only, parseAddress, quote, type Parsed } from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';

declare const checked: unique symbol;
/** A value that only its parser can make. */
type Checked<Base, Names extends string> = Base & { readonly [checked]: Readonly<Record<Names, true>> };

export type InterfaceName = Checked<string, 'InterfaceName'>;
export type VrfName = Checked<string, 'InterfaceName' | 'VrfName'>;
export type Asn = Checked<number, 'Asn'>;
export type Vni = Checked<number, 'Vni'>;
export type RouteDistinguisher = Checked<string, 'RouteDistinguisher'>;
export type RouteTarget = Checked<string, 'RouteTarget'>;

const MAX_16_BITS = 2 ** 16 - 1;
const MAX_32_BITS = 2 ** 32 - 1;
export const MAX_ASN = MAX_32_BITS;
export const MAX_VNI = 2 ** 24 - 1;
export const MAX_INTERFACE_NAME = 15;

/** No space, line break, quote, brace, `;`, `#`, `!` or `$`: one word to FRR, nftables, `ip` and the shell alike. */
export const isWord = (text: string): boolean => /^[\w.:/@*+-]+$/.test(text);

function nameProblem(name: string, pattern: RegExp, punctuation: string): string | undefined {
  if (name.length > MAX_INTERFACE_NAME) {
    return `interface name too long; it has ${name.length} characters, so shorten it to ${MAX_INTERFACE_NAME}`;
  }
  if (!pattern.test(name)) return `start with a letter, and use only letters, digits, ${punctuation}`;
  // Both are sysctl folders, and FRR gives both a meaning after `vrf`.
  return name === 'all' || name === 'default' ? 'the kernel reserves that name; choose another' : undefined;
}

export function parseInterfaceName(text: string): Parsed<InterfaceName> {
  const name = text.trim();
  const problem = nameProblem(name, /^[a-zA-Z][\w.-]*$/, '"_", "-" and "."');
  return problem === undefined ? E.right(name as InterfaceName) : E.left(`${quote(text)}: ${problem}`);
}

export function parseVrfName(text: string): Parsed<VrfName> {
  const name = text.trim();
  const problem = nameProblem(name, /^[a-zA-Z][\w-]*$/, '"_" and "-"');
  return problem === undefined ? E.right(name as VrfName) : E.left(`${quote(text)}: ${problem}`);
}

function wholeNumber(noun: string, input: string | number, maximum: number): Parsed<number> {
  const text = String(input).trim();
  return /^[1-9]\d{0,9}$/.test(text) && Number(text) <= maximum
    ? E.right(Number(text))
    : E.left(
        `${quote(String(input))} is not ${noun}: write a whole number from 1 to ${maximum}, without leading zeros`,
      );
}

/** Takes text too, because labels and annotations hold numbers as text. */
export const parseAsn = (input: string | number): Parsed<Asn> =>
  wholeNumber('an AS number', input, MAX_ASN) as Parsed<Asn>;

export const parseVni = (input: string | number): Parsed<Vni> => wholeNumber('a VNI', input, MAX_VNI) as Parsed<Vni>;

/** The six bytes that route targets and distinguishers share, in the form that FRR prints. */
function administered(noun: string, text: string): Parsed<string> {
  const refuse = (cause: string): Parsed<string> => E.left(`${quote(text)} is not ${noun}: ${cause}`);
  const [, owner, digits] = /^([\d.]{1,15}):(\d{1,10})$/.exec(text.trim()) ?? [];
  if (owner === undefined || digits === undefined) return refuse('write ASN:number or IPv4:number, such as 64512:100');
  const parsed = owner.includes('.') ? only('IPv4', parseAddress)(owner) : parseAsn(owner);
  if (E.isLeft<string>(parsed)) return refuse(parsed.left);
  const maximum = typeof parsed.right === 'number' && parsed.right <= MAX_16_BITS ? MAX_32_BITS : MAX_16_BITS;
  return Number(digits) > maximum
    ? refuse(`the number after ${owner} may be at most ${maximum}`)
    : E.right(`${parsed.right.toString()}:${Number(digits)}`);
}

export const parseRouteTarget = (text: string): Parsed<RouteTarget> =>
  administered('a route target', text) as Parsed<RouteTarget>;

export const parseRouteDistinguisher = (text: string): Parsed<RouteDistinguisher> =>
  administered('a route distinguisher', text) as Parsed<RouteDistinguisher>;

export const REDACTED = '(redacted)';
/** The longest TCP MD5 key. */
const MAX_PASSWORD = 80;

/** A BGP password. It shows in a rendered template, and nowhere else that it is printed or serialised. */
export class Password {
  readonly #text: string;

  private constructor(text: string) {
    this.#text = text;
  }

  /** Drops the line break that `echo` leaves at the end of a Secret. No message repeats the text. */
  static parse(text: string): Parsed<Password> {
    const password = text.replace(/\r?\n$/, '');
    if (password.length === 0 || password.length > MAX_PASSWORD) {
      return E.left(`a BGP password needs from 1 to ${MAX_PASSWORD} characters`);
    }
    return /^[!-~]+$/.test(password) && password !== '|'
      ? E.right(new Password(password))
      : E.left('FRR reads a password as one word; use printable ASCII without spaces');
  }

  reveal(): string {
    return this.#text;
  }

  toString(): string {
    return REDACTED;
  }

  toJSON(): string {
    return REDACTED;
  }
}
