import { describe, expect, test } from '@jest/globals';
import * as E from 'fp-ts/lib/Either.js';
import * as fc from 'fast-check';
import type { Kind } from '../kind.ts';
import { describeFieldErrors } from '../schema/schema.ts';
import { FIp, NATGateway, parseMatch, SecurityGroup, Subnet, UnderlaySubnet, VPC } from './index.ts';

function mistakes(kind: Kind, spec: object) {
  const decoded = kind.decode({ metadata: { name: 'self', namespace: 'home' }, spec });
  return describeFieldErrors(E.isLeft(decoded) ? decoded.left : kind.check(decoded.right));
}

const subnet = (spec: object) => [Subnet, { vpcRef: 'v', cidrBlock: '10.0.0.0/24', ...spec }] as const;
const underlay = (spec: object) =>
  [UnderlaySubnet, { defaultInterface: 'eth1', vlanID: 1, cidrBlock: '10.0.0.0/24', ...spec }] as const;
const rule = (fields: object) =>
  [
    SecurityGroup,
    { egressRules: [{ remoteType: 'address', remoteAddress: '::/0', policy: 'allow', ...fields }] },
  ] as const;
const forward = { externalPort: '80', internalIP: '10.0.0.5', internalPort: '80', eipRef: 'e' };
const gateway = (spec: object) => [NATGateway, { vpcRef: 'v', subnetRef: 's', ...spec }] as const;
const route = { cidr: '10.1.0.0/16', nextHopIP: '10.0.0.2' };
const policy = { match: 'ip4', action: 'drop' };
const vpc = (spec: object) => [VPC, spec] as const;

describe.each([
  ['010.0.0.1', 'leading zero'],
  ['10.1', 'four numbers'],
  ['10.0.0.1; reboot', 'four decimal numbers'],
])('the address %j', (address, cause) => {
  test.each([
    ['spec.cidrBlock', subnet({ cidrBlock: `${address}/24` })],
    ['spec.gateway', subnet({ gateway: address })],
    ['spec.excludeIPs[0]', underlay({ excludeIPs: [address] })],
    ['spec.egressRules[0].remoteAddress', rule({ remoteAddress: address })],
    ['spec.lanIP', gateway({ lanIP: address })],
    ['spec.snatRules[0].cidr', gateway({ snatRules: [{ cidr: address, eipRef: 'e' }] })],
    ['spec.dnatRules[0].internalIP', gateway({ dnatRules: [{ ...forward, internalIP: address }] })],
    ['spec.staticRoutes[0].cidr', vpc({ staticRoutes: [{ ...route, cidr: address }] })],
    ['spec.staticRoutes[0].nextHopIP', vpc({ staticRoutes: [{ ...route, nextHopIP: address }] })],
    ['spec.policyRoutes[0].nextHopIP', vpc({ policyRoutes: [{ ...policy, action: 'reroute', nextHopIP: address }] })],
    ['spec.vpcPeerings[0].localConnectIP', vpc({ vpcPeerings: [{ remoteVpcRef: 'r', localConnectIP: address }] })],
    ['spec.bfdPort.ip', vpc({ bfdPort: { enabled: true, ip: address } })],
    ['spec.ipAddress', [FIp, { ipAddress: address }] as const],
  ])('is refused in %s, with the cause', (field, [kind, spec]) => {
    const found = mistakes(kind, spec);
    expect(found.startsWith(`${field}: `)).toBe(true);
    expect(found).toContain(cause);
  });
});

test.each([
  ['spec.cidrBlock: 10.0.0.1/32 leaves no address', subnet({ cidrBlock: '10.0.0.1/32' })],
  ['includes link-local', subnet({ cidrBlock: '169.254.0.0/24' })],
  ['spec.protocol: cidrBlock is IPv4', subnet({ protocol: 'Dual' })],
  ['spec.gateway: 10.0.0.255 is not a host', subnet({ gateway: '10.0.0.255' })],
  ['spec.excludeIPs[0]: 10.0.1.1 is not inside', subnet({ excludeIPs: ['10.0.1.1'] })],
  ['spec.provider: must be ovn, or <name>.home.ovn', subnet({ provider: 'net.theirs.ovn' })],
  ['spec.provider: must be ovn', subnet({ provider: 'net.home' })],
  ['namespaceDefault sets the provider', subnet({ provider: 'net.home.ovn', namespaceDefault: true })],
  ['In needs at least one value', underlay({ nodeSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } })],
  ['n1 already uses a', underlay({ customInterfaces: ['a', 'b'].map((nic) => ({ interface: nic, nodes: ['n1'] })) })],
  ['protocol: ports need protocol tcp or udp', rule({ protocol: 'all', portRangeMin: 80 })],
  ['protocol: must be one of', rule({ protocol: 'sctp' })],
  ['policy: must be one of', rule({ policy: 'deny' })],
  ['portRangeMax: is below', rule({ protocol: 'tcp', portRangeMin: 90, portRangeMax: 80 })],
  ['ipVersion: remoteAddress is ipv6', rule({ ipVersion: 'IPv4' })],
  ['write a rule for each', rule({ remoteAddress: '10.0.0.0/8,11.0.0.0/8' })],
  ['remoteAddress: is required', rule({ remoteAddress: ' ' })],
  ['"80-90" is not a port', gateway({ dnatRules: [{ ...forward, externalPort: '80-90' }] })],
  ['dnatRules[1].externalPort: an earlier rule', gateway({ dnatRules: [forward, { ...forward, protocol: 'TCP' }] })],
  ['give an IPv4 value', vpc({ staticRoutes: [{ ...route, nextHopIP: 'fd00::1' }] })],
  [
    'use a reroute policy',
    vpc({ staticRoutes: ['10.0.0.2', '10.0.0.3'].map((nextHopIP) => ({ ...route, nextHopIP, policy: 'src' })) }),
  ],
  ['nextHopIP: is required', vpc({ policyRoutes: [{ ...policy, action: 'reroute' }] })],
  ['same priority and match', vpc({ policyRoutes: [policy, { ...policy, match: ' ip4 ' }] })],
  ['at most 1766', vpc({ policyRoutesBetweenSubnets: true, policyRoutes: [{ ...policy, priority: 1767 }] })],
  ['cannot peer with itself', vpc({ vpcPeerings: [{ remoteVpcRef: 'self' }] })],
  ['spec.dns.subnetRef: is required', vpc({ dns: {} })],
  ['exactly one of', [FIp, {}] as const],
])('%s', (expected, [kind, spec]) => {
  expect(mistakes(kind, spec)).toContain(expected);
});

describe('the match of a policy route', () => {
  test.each([
    [' ip4.src ==  10.0.0.7/24 &&\n tcp.dst == {80, 443}', 'ip4.src == 10.0.0.0/24 && tcp.dst == {80, 443}'],
    ['ip6.dst!=FD00:0::1', 'ip6.dst!=fd00::1'],
    ['(icmp4 || udp) && !(ip4.dst == 10.0.0.1)', '(icmp4 || udp) && !(ip4.dst == 10.0.0.1)'],
    ['1024 <= tcp.dst <= 2048 && inport == "bfd@a"', '1024 <= tcp.dst <= 2048 && inport == "bfd@a"'],
  ])('%j is written as %j', (given, clean) => {
    expect(parseMatch(given)).toEqual(E.right(clean));
  });

  test.each([
    ['ip4.src == $other_tenant_ip4', 'address sets'],
    ['ip4.source == 10.0.0.1', 'expected a field'],
    ['ip4.src = 10.0.0.1', 'with == or !='],
    ['ip4.src == fd00::1', 'give an IPv4'],
    ['tcp || udp && ip4', 'parentheses'],
    ['tcp.dst == 65536', 'from 0 to 65535'],
    ['tcp.dst == {80', 'ends where'],
    ['!tcp', 'cannot negate'],
    ['ip4 // and the rest', 'unexpected'],
    [`${'('.repeat(4000)}ip4`, 'nest'],
  ])('case %# is refused', (given, cause) => {
    expect(parseMatch(given)).toEqual(E.left(expect.stringContaining(cause)));
  });

  test('any text gets an answer, and an accepted one is stable', async () => {
    const word = fc.constantFrom(
      'ip4',
      'ip4.src',
      'tcp.dst',
      '==',
      '<',
      '&&',
      '!',
      '(',
      ')',
      '{',
      '}',
      '10.0.0.9/8',
      '0x',
      '1',
      '1/',
      '"',
      '',
    );
    const text = fc.array(word, { maxLength: 5 }).map((words) => words.join(' '));
    const property = fc.property(text, (given) => {
      const parsed = parseMatch(given);
      expect(E.flatMap(parsed, parseMatch)).toEqual(parsed);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
