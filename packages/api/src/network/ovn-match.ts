import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';

/** The family of an address field, or the width in bits of a number field. */
type FieldType = ip.Family | 'MAC' | 'port' | number;

const both = (prefix: string, type: FieldType): [string, FieldType][] => [
  [`${prefix}.src`, type],
  [`${prefix}.dst`, type],
];

/** OVN can test these for equality only, and only where no `!` applies. */
const NOMINAL_FIELDS: readonly [string, FieldType][] = [
  ['inport', 'port'],
  ['outport', 'port'],
  ['eth.type', 16],
  ['ip.proto', 8],
  ['ip.dscp', 6],
  ['ip.ecn', 2],
  ['ip.ttl', 8],
  ['icmp4.type', 8],
  ['icmp4.code', 8],
  ['icmp6.type', 8],
  ['icmp6.code', 8],
];
const NOMINAL = new Set(NOMINAL_FIELDS.map(([name]) => name));
const FIELDS = new Map<string, FieldType>([
  ...NOMINAL_FIELDS,
  ...both('ip4', 'IPv4'),
  ...both('ip6', 'IPv6'),
  ...both('eth', 'MAC'),
  ...['tcp', 'udp', 'sctp'].flatMap((protocol) => both(protocol, 16)),
  ['tcp.flags', 12],
  ['ip6.label', 20],
  ['pkt.mark', 32],
]);
const PROTOCOLS = new Set(['ip', 'ip4', 'ip6', 'tcp', 'udp', 'sctp', 'icmp', 'icmp4', 'icmp6']);
const FLAGS = new Set(['0', '1', 'ip.is_frag', 'ip4.mcast', 'ip6.mcast', 'eth.bcast', 'eth.mcast']);
const ORDERINGS = new Set(['<', '<=', '>', '>=']);
const TOKEN = /(\s*)(&&|\|\||[=!<>]=|"[-\w.@]*"|[\w.:]+(?:\/[\w.:]+)?|\S)/g;
const MAX_DEPTH = 32;

class Refusal extends Error {}

/**
 * Checks the match of a policy route, and gives it with clean addresses and spacing.
 * Nothing later reports a match that OVN cannot compile: the rule is skipped, so a drop would let traffic through.
 */
export function parseMatch(text: string): ip.Parsed<string> {
  if (/[$@]/.test(text.replaceAll(/"[^"]*"/g, ''))) {
    return E.left("address sets and port groups may be other tenants'; list the addresses, as in {10.0.0.1, 10.0.0.2}");
  }
  try {
    return E.right(new MatchReader(text).read());
  } catch (error) {
    if (error instanceof Refusal) return E.left(error.message);
    throw error;
  }
}

class MatchReader {
  readonly #tokens: readonly { readonly gap: string; text: string }[];
  #position = 0;

  constructor(text: string) {
    const found = [...text.trim().matchAll(TOKEN)];
    this.#tokens = found.map(([, gap, token = '']) => ({ gap: gap ? ' ' : '', text: token }));
  }

  read(): string {
    this.#expression(0, false);
    if (this.#peek() !== '') throw new Refusal(`unexpected ${ip.quote(this.#peek())}; join tests with && or ||`);
    return this.#tokens.map(({ gap, text }) => gap + text).join('');
  }

  #expression(depth: number, negated: boolean): void {
    if (depth > MAX_DEPTH) throw new Refusal(`parentheses may nest at most ${MAX_DEPTH} deep`);
    this.#term(depth, negated);
    const joiner = this.#peek() === '||' ? '||' : '&&';
    while (this.#accept(joiner)) this.#term(depth, negated);
    if (['&&', '||'].includes(this.#peek())) throw new Refusal('OVN needs parentheses where && and || meet');
  }

  #term(depth: number, outerNegated: boolean): void {
    const inverted = this.#accept('!');
    const negated = outerNegated !== inverted;
    if (this.#accept('(')) {
      this.#expression(depth + 1, negated);
      if (!this.#accept(')')) throw new Refusal('a ) is missing');
    } else if (PROTOCOLS.has(this.#peek())) {
      if (negated) throw new Refusal(`OVN cannot negate ${this.#peek()}; allow it in a rule that comes first instead`);
      this.#next();
    } else if (FLAGS.has(this.#peek())) this.#next();
    else if (inverted) throw new Refusal('put what follows ! in parentheses');
    else if (/^\d/.test(this.#peek())) this.#range();
    else this.#comparison(negated);
  }

  /** `1024 <= tcp.dst <= 2048`. */
  #range(): void {
    const [low, first, field, second, high] = [this.#next(), this.#next(), this.#next(), this.#next(), this.#next()];
    const type = FIELDS.get(field);
    const ordered = ORDERINGS.has(first) && ORDERINGS.has(second) && first[0] === second[0];
    if (typeof type !== 'number' || NOMINAL.has(field) || !ordered || `${low}${high}`.includes('/')) {
      throw new Refusal('start a test with a field, or write a range such as 1024 <= tcp.dst <= 2048');
    }
    for (const bound of [low, high]) cleanValue(field, type, bound);
  }

  #comparison(negated: boolean): void {
    const field = this.#next();
    const type = FIELDS.get(field);
    if (type === undefined) {
      throw new Refusal(`expected a field such as ip4.src, ip4.dst or tcp.dst, and found ${ip.quote(field)}`);
    }
    const operator = this.#next();
    const ordering = ORDERINGS.has(operator) && typeof type === 'number';
    if (operator !== '==' && operator !== '!=' && !ordering) throw new Refusal(`compare ${field} with == or !=`);
    if (NOMINAL.has(field) && operator !== (negated ? '!=' : '==')) {
      throw new Refusal(`OVN can test ${field} for equality only`);
    }
    if (ordering || !this.#accept('{')) return this.#value(field, type);
    do {
      this.#value(field, type);
      this.#accept(',');
    } while (!this.#accept('}'));
  }

  #value(field: string, type: FieldType): void {
    const token = this.#tokens[this.#position++];
    if (!token) throw new Refusal(`the match ends where a value for ${field} or a } should be`);
    token.text = cleanValue(field, type, token.text);
  }

  #peek(): string {
    return this.#tokens[this.#position]?.text ?? '';
  }

  #next(): string {
    return this.#tokens[this.#position++]?.text ?? '';
  }

  #accept(text: string): boolean {
    const found = this.#peek() === text;
    if (found) this.#position++;
    return found;
  }
}

function cleanValue(field: string, type: FieldType, text: string): string {
  if (type === 'IPv4' || type === 'IPv6') {
    const parsed = ip.only<ip.Cidr | ip.Address>(type, text.includes('/') ? ip.parseCidr : ip.parseAddress)(text);
    if (E.isLeft(parsed)) throw new Refusal(`${field}: ${parsed.left}`);
    return String(parsed.right);
  }
  if (typeof type === 'number') {
    const parts = text.split('/');
    const [value = 0n, mask = -1n] = parts.every((part) => /^(0|[1-9]\d*|0x[\da-f]+)$/i.test(part))
      ? parts.map(BigInt)
      : [-1n];
    const fits = value >= 0n && value >> BigInt(type) === 0n && mask >> BigInt(type) <= 0n && (value & ~mask) === 0n;
    if (fits) return text;
    throw new Refusal(`${field} takes a number from 0 to ${2 ** type - 1}, and ${ip.quote(text)} is not one`);
  }
  if (type === 'MAC' ? /^[\da-f]{2}(:[\da-f]{2}){5}$/i.test(text) : /^".+"$/.test(text)) return text;
  throw new Refusal(`${field} takes ${type === 'MAC' ? 'a MAC address' : 'a port name in double quotes'}`);
}
