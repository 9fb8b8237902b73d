import * as ip from '@keelson/ip';
import type { Column } from '../kind.ts';
import type { FieldsOut } from '../schema/collections.ts';
import * as s from '../schema/index.ts';
import { addressText, word } from './fields.ts';
import type { Problems } from './problems.ts';

const PROTOCOLS = ['IPv4', 'IPv6', 'Dual'] as const;

/** What Subnet and UnderlaySubnet have in common. */
export const addressingFields = {
  cidrBlock: addressText().doc('The network: an IPv4 CIDR, an IPv6 CIDR, or one of each with a comma between.'),
  gateway: addressText().optional().doc('The gateway, one for each family. Defaults to the first address.'),
  protocol: word(PROTOCOLS).optional().doc('`IPv4`, `IPv6` or `Dual`. It follows from `cidrBlock`, and must agree.'),
  excludeIPs: s
    .array(addressText(), { maxItems: 1024 })
    .optional()
    .doc('Addresses that are never handed out: single ones, ranges such as `10.0.0.2..10.0.0.9`, or CIDRs.'),
};

export const addressCounts = {
  availableIPs: s
    .integer()
    .default(0)
    .doc('How many more interfaces can get an address. A count above 9007199254740991 is shown as that.'),
  usedIPs: s.integer().default(0).doc('How many interfaces hold an address.'),
};

export const ADDRESSING_COLUMNS: readonly Column[] = [
  { name: 'CIDR', type: 'string', jsonPath: '.spec.cidrBlock' },
  { name: 'Used', type: 'integer', jsonPath: '.status.usedIPs' },
  { name: 'Available', type: 'integer', jsonPath: '.status.availableIPs' },
];

export interface Addressing {
  readonly cidrs: ip.DualStack<ip.Cidr>;
  readonly gateways: ip.DualStack<ip.Address>;
  /** Merged, and with the gateways. */
  readonly excluded: readonly ip.Range[];
}

export function readAddressing(spec: FieldsOut<typeof addressingFields>, problems: Problems): Addressing | undefined {
  const cidrs = problems.read('cidrBlock', ip.parseDualStack(spec.cidrBlock, ip.parseCidr));
  const given = problems.optional('gateway', spec.gateway, (text) => ip.parseDualStack(text, ip.parseAddress)) ?? {};
  const exclusions = (spec.excludeIPs ?? []).flatMap((text, position) => {
    const field = `excludeIPs[${position}]`;
    const range = problems.read(field, ip.parseSpan(text));
    if (range && cidrs && !ip.members(cidrs).some((cidr) => ip.contains(cidr, range))) {
      problems.add(field, `${String(range)} is not inside ${ip.formatDualStack(cidrs)}; correct it or remove it`);
    }
    return range ?? [];
  });
  if (!cidrs) return undefined;

  const actual = ip.protocolOf(cidrs);
  const protocol = problems.word('protocol', spec.protocol, PROTOCOLS, actual) ?? actual;
  if (protocol !== actual) problems.add('protocol', `cidrBlock is ${actual}; write that, or leave protocol out`);

  const gateways: Partial<Record<ip.Family, ip.Address>> = {};
  for (const cidr of ip.members(cidrs)) {
    const unusable = whyUnusable(cidr);
    if (unusable) problems.add('cidrBlock', unusable);
    gateways[cidr.family] = given[cidr.family] ?? ip.firstAddress(ip.hosts(cidr));
  }
  for (const gateway of ip.members(given)) {
    const cidr = cidrs[gateway.family];
    if (!cidr || !ip.contains(ip.hosts(cidr), gateway)) {
      const network = ip.formatDualStack(cidrs);
      problems.add('gateway', `${String(gateway)} is not a host address of ${network}; choose one, or leave it out`);
    }
  }
  return { cidrs, gateways, excluded: ip.mergeRanges([...exclusions, ...ip.members(gateways)]) };
}

function whyUnusable(cidr: ip.Cidr): string | undefined {
  if (ip.size(cidr) === 1n) return `${String(cidr)} leaves no address beside the gateway; use a larger network`;
  const use = ip.specialUse(cidr);
  return use && `${String(cidr)} includes ${use} addresses; choose another network`;
}
