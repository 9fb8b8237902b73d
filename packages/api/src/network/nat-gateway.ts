import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import { VIRTUALIZATION } from '../groups.ts';
import { defineKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';
import type { TypeOf } from '../schema/schema.ts';
import { addressText, PHASE_COLUMN, phaseField, REAL_NAME_COLUMN, realName, word } from './fields.ts';
import { errorsOf, Problems, type Checked } from './problems.ts';

const PROTOCOLS = ['tcp', 'udp'] as const;
const eipRef = s.objectName().doc('The ElasticIP, in this namespace.');

const gatewaySpec = s.object({
  vpcRef: s.objectName().immutable().doc('The VPC, in this namespace.'),
  subnetRef: s.objectName().immutable().doc('The Subnet of that VPC in which the gateway has its LAN address.'),
  lanIP: addressText()
    .optional()
    .doc("The gateway's IPv4 address in the Subnet. Defaults to the highest free one. A change restarts the gateway."),
  snatRules: s
    .array(s.object({ cidr: addressText().doc('The IPv4 network or address whose traffic is translated.'), eipRef }), {
      maxItems: 1000,
    })
    .optional()
    .doc('Gives outgoing traffic a public source address.'),
  dnatRules: s
    .array(
      s.object({
        externalPort: s.string({ maxLength: 16 }).doc('One port of the ElasticIP.'),
        internalIP: addressText().doc('The IPv4 address to forward to.'),
        internalPort: s.string({ maxLength: 16 }).doc('One port at that address.'),
        protocol: word(PROTOCOLS).optional().doc('`tcp`, which is the default, or `udp`.'),
        eipRef,
      }),
      { maxItems: 1000 },
    )
    .optional()
    .doc('Forwards public ports inwards.'),
});

export const NATGateway = defineKind({
  ...VIRTUALIZATION,
  kind: 'NATGateway',
  plural: 'natgateways',
  doc: "A gateway that translates between a VPC's addresses and ElasticIPs.",
  spec: gatewaySpec,
  status: {
    phase: phaseField,
    realName: realName('VpcNatGateway'),
    lanIP: s.string().optional().doc('The LAN address in use.').extension(),
  },
  columns: [
    PHASE_COLUMN,
    { name: 'VPC', type: 'string', jsonPath: '.spec.vpcRef' },
    { name: 'LAN IP', type: 'string', jsonPath: '.status.lanIP' },
    REAL_NAME_COLUMN,
  ],
  check: ({ spec }) => errorsOf(parseNatGateway(spec)),
});
export type NATGateway = ObjectOf<typeof NATGateway>;

export interface ParsedSnatRule {
  readonly eipRef: string;
  readonly cidr: ip.Cidr;
}

export interface ParsedDnatRule {
  readonly eipRef: string;
  readonly protocol: (typeof PROTOCOLS)[number];
  readonly externalPort: number;
  readonly internalIP: ip.Address;
  readonly internalPort: number;
}

export interface ParsedNatGateway {
  readonly lanIP: ip.Address | undefined;
  readonly snat: readonly ParsedSnatRule[];
  readonly dnat: readonly ParsedDnatRule[];
}

const parseIPv4 = ip.only('IPv4', ip.parseAddress);

function parsePort(text: string): ip.Parsed<number> {
  return /^[1-9]\d*$/.test(text.trim()) && Number(text) <= 65535
    ? E.right(Number(text))
    : E.left(`${ip.quote(text)} is not a port; write one number from 1 to 65535, without a leading zero`);
}

export function parseNatGateway(spec: TypeOf<typeof gatewaySpec>): Checked<ParsedNatGateway> {
  const problems = new Problems();
  const seen = new Set<string>();
  const isRepeat = (identity: string): boolean => seen.size === seen.add(identity).size;

  const snat = problems.each('snatRules', spec.snatRules, (rule, item) => {
    const cidr = item.read('cidr', ip.only('IPv4', ip.parseCidrOrAddress)(rule.cidr));
    if (cidr && isRepeat(String(cidr))) item.add('cidr', `an earlier rule translates ${String(cidr)}; keep one`);
    return cidr && { eipRef: rule.eipRef, cidr };
  });
  const dnat = problems.each('dnatRules', spec.dnatRules, (rule, item) => {
    const protocol = item.word('protocol', rule.protocol, PROTOCOLS, 'tcp');
    const externalPort = item.read('externalPort', parsePort(rule.externalPort));
    const internalIP = item.read('internalIP', parseIPv4(rule.internalIP));
    const internalPort = item.read('internalPort', parsePort(rule.internalPort));
    if (!protocol || !externalPort || !internalIP || !internalPort) return undefined;
    const entry = `${protocol} port ${externalPort} of ${rule.eipRef}`;
    if (isRepeat(entry)) item.add('externalPort', `an earlier rule forwards ${entry}; choose another port`);
    return { eipRef: rule.eipRef, protocol, externalPort, internalIP, internalPort };
  });
  return problems.result({ lanIP: problems.optional('lanIP', spec.lanIP, parseIPv4), snat, dnat });
}
