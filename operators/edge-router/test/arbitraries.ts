import { VNI_LABEL } from '@keelson/api/edge-router';
import * as fc from 'fast-check';
import { annotated, attachment, policy, subnet, vpc } from './fixtures.ts';

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const address = (prefix) => fc.integer({ min: 1, max: 254 }).map((last) => `${prefix}.${last}`);
const asn = fc.constantFrom(1, 65000, 65040, 4200000000);
const hops = maybe(fc.constantFrom(0, 1, 2, 255));
const cidr = fc.constantFrom('0.0.0.0/0', '10.0.0.0/8', '172.25.0.0/24', '172.25.0.7/32', '198.51.100.9/24');
const cidrs = fc.array(cidr, { maxLength: 3 });
const peers = (prefix, more = {}) =>
  fc.uniqueArray(fc.record({ ip: address(prefix), asn, multihopTTL: hops, ...more }), {
    maxLength: 2,
    selector: (peer) => peer.ip,
  });

/** Some are keywords of FRR or names of devices, and some are too long for a device. */
export const vpcName = fc.constantFrom(
  'a',
  'b',
  'default',
  'all',
  'eth0',
  'exit',
  '1st',
  'a.b',
  'a-very-long-name-1',
  'a-very-long-name-2',
);

export const INJECTED = 'intruder';
const hostile = fc.constantFrom(
  `10.9.0.1\n neighbor ${INJECTED} activate`,
  `1 ${INJECTED}`,
  `10.0.0.0/8;${INJECTED}`,
  `{{ ${INJECTED} }}`,
);
const keys = [
  'nad-name',
  'local-ips',
  'peer-ip',
  'service-peer-ip',
  'peer-asn',
  'local-asn',
  'vlan-id',
  'accept-prefixes',
  'fabric-accept-prefixes',
  'apiserver-proxy-subnets',
];

const tenant = fc.record({
  name: vpcName,
  subnets: fc.subarray(['10.0.0.0/16', '10.0.1.0/24', '10.1.0.0/24', 'fd00::/64']),
  vni: maybe(fc.oneof(fc.constantFrom('1', '70000', '16777215'), hostile)),
  importRTs: maybe(fc.subarray(['65040:1', '10.0.0.1:7'])),
  peers: peers('10.200.0', {
    advertiseAnycast: maybe(fc.boolean()),
    advertiseOVNSubnets: maybe(fc.boolean()),
    bfd: maybe(fc.boolean()),
  }),
  acceptPrefixes: fc.array(fc.record({ cidr, allowedPrefixLength: fc.integer({ min: 0, max: 33 }) }), { maxLength: 2 }),
  annotations: fc.dictionary(fc.constantFrom(...keys), hostile, { maxKeys: 1 }),
});

/** A router's spec, and the objects around it. */
export const scenario = fc
  .record({
    tenants: fc.uniqueArray(tenant, { minLength: 1, maxLength: 4, selector: ({ name }) => name }),
    asn,
    ovnTransitMode: fc.constantFrom('evpn', 'bgp-per-vrf'),
    bgpPeers: peers('192.0.3'),
    evpnPeers: peers('192.0.2'),
    serviceVlan: maybe(fc.constant({ name: 'service' })),
    internalPeers: fc.record({
      enabled: fc.boolean(),
      asn: maybe(asn),
      acceptPrefixes: cidrs,
      multihopTTL: hops,
      bfd: fc.boolean(),
    }),
    bfd: fc.record({ internal: fc.record({ enabled: fc.boolean() }), external: fc.record({ enabled: fc.boolean() }) }),
  })
  .map(({ tenants, ...spec }) => ({
    spec: {
      ...spec,
      vlan: { name: 'uplink' },
      vlanGateway: '192.0.2.1',
      perVRFTransit: {
        vpcVLANs: tenants.map(({ name, peers: neighbours, acceptPrefixes }, index) => ({
          vpc: name,
          nadName: 'vlan',
          peers: neighbours,
          acceptPrefixes,
          localIPs: [`10.201.${index}.1`, `10.201.${index}.2`],
        })),
      },
    },
    parts: {
      attachments: [attachment('vlan')],
      vpcs: tenants.map(({ name, vni, annotations }) =>
        vpc(name, { labels: { [VNI_LABEL]: vni }, annotations: annotated(annotations) }),
      ),
      subnets: tenants.flatMap(({ name, subnets }) => subnets.map((block) => subnet(name, block))),
      policies: tenants.flatMap(({ name, importRTs }, index) =>
        importRTs ? [policy(name, name, { vni: 100 + index, rd: `1:${index}`, importRTs, exportRTs: importRTs })] : [],
      ),
    },
  }));
