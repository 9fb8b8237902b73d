import * as E from 'fp-ts/lib/Either.js';
import { Address, BITS, readAddress, type Family, type Span } from './address.ts';
import { parseAs, type Parsed } from './text.ts';

const isPrefixLength = (family: Family, length: number): boolean =>
  Number.isInteger(length) && length >= 0 && length <= BITS[family];

/** A network. Its host bits are always zero. */
export class Cidr implements Span {
  readonly kind = 'Cidr';
  readonly family: Family;
  readonly first: bigint;
  readonly last: bigint;
  readonly prefixLength: number;

  /** The network of that length around `address`; by default the address alone. Throws on an impossible length. */
  constructor(address: Address, prefixLength: number = BITS[address.family]) {
    if (!isPrefixLength(address.family, prefixLength)) {
      throw new RangeError(`/${prefixLength} is not an ${address.family} prefix length`);
    }
    const hostMask = (1n << BigInt(BITS[address.family] - prefixLength)) - 1n;
    this.family = address.family;
    this.first = address.value & ~hostMask;
    this.last = address.value | hostMask;
    this.prefixLength = prefixLength;
  }

  get network(): Address {
    return new Address(this.family, this.first);
  }

  toString(): string {
    return `${this.network.toString()}/${this.prefixLength}`;
  }

  toJSON(): string {
    return this.toString();
  }
}

/** An address with the length of its network, as on an interface: 10.0.0.5/24 stays 10.0.0.5/24. */
export class InterfaceAddress {
  readonly kind = 'InterfaceAddress';
  readonly family: Family;
  readonly address: Address;
  readonly prefixLength: number;
  readonly cidr: Cidr;

  constructor(address: Address, prefixLength: number = BITS[address.family]) {
    this.cidr = new Cidr(address, prefixLength);
    this.family = address.family;
    this.address = address;
    this.prefixLength = prefixLength;
  }

  toString(): string {
    return `${this.address.toString()}/${this.prefixLength}`;
  }

  toJSON(): string {
    return this.toString();
  }
}

function readPrefixLength(family: Family, text: string): Parsed<number> {
  if (text.includes('.')) return E.left('write a prefix length such as /24, not a netmask');
  if (/^0\d+$/.test(text)) return E.left(`/${text} has a leading zero; remove the zero`);
  return /^\d+$/.test(text) && isPrefixLength(family, Number(text))
    ? E.right(Number(text))
    : E.left(`an ${family} prefix length must be a number from 0 to ${BITS[family]}`);
}

function readWithLength(text: string): Parsed<InterfaceAddress> {
  const [addressText = '', lengthText, ...extra] = text.split('/').map((part) => part.trim());
  if (extra.length > 0) return E.left('it has more than one /; write a single network such as 10.0.0.0/24');
  return E.flatMap(readAddress(addressText), (address) =>
    lengthText === undefined
      ? E.left(`the prefix length is missing; add one, such as /${BITS[address.family]} for this address alone`)
      : E.map((length: number) => new InterfaceAddress(address, length))(readPrefixLength(address.family, lengthText)),
  );
}

export const parseInterfaceAddress = (text: string): Parsed<InterfaceAddress> =>
  parseAs('an address with a prefix length', text, readWithLength);

/** Host bits are cleared: 10.0.0.5/24 gives 10.0.0.0/24. */
export const parseCidr = (text: string): Parsed<Cidr> =>
  E.map(({ cidr }: InterfaceAddress) => cidr)(parseAs('a CIDR', text, readWithLength));

/** A CIDR, where a bare address means that address alone (/32 or /128). */
export const parseCidrOrAddress = (text: string): Parsed<Cidr> =>
  text.includes('/')
    ? parseCidr(text)
    : E.map((address: Address) => new Cidr(address))(parseAs('a CIDR or an IP address', text, readAddress));

/** How many networks of `prefixLength` fit in `cidr`; none when they are larger or the length is impossible. */
export const subBlockCount = (cidr: Cidr, prefixLength: number): bigint =>
  isPrefixLength(cidr.family, prefixLength) && prefixLength >= cidr.prefixLength
    ? 1n << BigInt(prefixLength - cidr.prefixLength)
    : 0n;

/** The network of `prefixLength` at `index` in `cidr`, counting from 0. */
export function subBlock(cidr: Cidr, prefixLength: number, index: bigint | number): Parsed<Cidr> {
  const count = subBlockCount(cidr, prefixLength);
  if (index < 0 || index >= count) {
    return E.left(
      `${cidr.toString()} holds ${count} blocks of /${prefixLength}, so it has none at index ${index}; use a larger network`,
    );
  }
  const first = cidr.first + (BigInt(index) << BigInt(BITS[cidr.family] - prefixLength));
  return E.right(new Cidr(new Address(cidr.family, first), prefixLength));
}
