import { AZEdgeRouter } from '@keelson/api/edge-router';
import { EIp, ElasticIP, FIp, NATGateway, Subnet, UnderlaySubnet, VPC } from '@keelson/api/network';
import { expect, test } from '@jest/globals';
import { toMermaid } from './mermaid.ts';
import { toSvg } from './svg.ts';
import { topologyOf } from './topology.ts';

const made = ({ kind }, name, spec, status = {}, namespace = 'acme-shop') => ({
  kind,
  metadata: { name, namespace },
  spec,
  status: { conditions: [{ type: 'Ready', status: 'True' }], ...status },
});
const router = (name, namespace) =>
  made(
    AZEdgeRouter,
    name,
    { zone: 'a', asn: 65001 },
    { resolvedAZVPCs: [{ namespace, vpcName: 'default', vni: 100 }] },
    'edge',
  );
const peers = (...names) => names.map((remoteVpcRef) => ({ remoteVpcRef }));

const topology = topologyOf(
  {
    vpcs: [
      made(VPC, 'default', { vpcPeerings: peers('end', 'gone'), egress: { eipRef: 'default-gw' } }),
      made(VPC, 'end', { vpcPeerings: peers('default') }),
    ],
    subnets: [
      made(Subnet, 'web', { vpcRef: 'default', cidrBlock: '10.0.0.0/24,fd00::/64' }),
      made(Subnet, 'db', { vpcRef: 'end', cidrBlock: '"]<script>&\n\x1b' }, { conditions: [] }),
    ],
    underlays: [made(UnderlaySubnet, 'storage', { cidrBlock: '10.9.0.0/24', vlanID: 18, defaultInterface: 'eth1' })],
    gateways: [
      made(NATGateway, 'out', { subnetRef: 'db', snatRules: [{ eipRef: 'one' }], dnatRules: [{ eipRef: 'one' }] }),
    ],
    elasticIps: [made(ElasticIP, 'one', { natGatewayRef: 'out' }, { ipAddress: '192.0.2.7' })],
    eips: [made(EIp, 'default-gw', { externalNetworkType: 'cloud' }, { ipAddress: '100.65.0.2' })],
    fips: [made(FIp, 'shop', { vmTarget: { vmName: 'web' } })],
    routers: [router('ours', 'acme-shop'), router('theirs', 'other')],
  },
  ['acme-shop'],
);

test('each connection is drawn once, and what is missing or one-sided shows', () => {
  const short = (id) => id.replace(/\/.*\//, '/');
  expect(
    topology.edges.map(({ from, to, label = '' }) => `${short(from)} ${short(to)} ${label}`.trim()).sort(),
  ).toEqual([
    'AZEdgeRouter/ours VPC/default VNI 100',
    'EIp/default-gw VPC/default egress',
    'ElasticIP/one NATGateway/out SNAT, DNAT',
    'FIp/shop VPC/default',
    'NATGateway/out Subnet/db',
    'VPC/default Subnet/web',
    'VPC/default VPC/end peering',
    'VPC/default VPC/gone peering, one-sided',
    'VPC/end Subnet/db',
  ]);
  expect(topology.nodes.filter(({ state }) => state !== 'Ready')).toMatchObject([
    { name: 'gone', state: 'Missing' },
    { name: 'db', state: 'NotReady' },
  ]);
  expect(topology.nodes.map(({ name }) => name)).not.toContain('theirs');
});

test('users’ text stays text', () => {
  expect(toMermaid(topology).join('\n')).toContain('["Subnet db<br/>#34;#93;#60;script#62;#38;  <br/>not Ready"]');
  expect(toSvg(topology).join('\n')).toContain('>&#34;]&#60;script&#62;&#38;  </text>');
});

test('the boxes of the picture are all inside it, and none covers another', () => {
  const svg = toSvg(topology).join('\n');
  const [width, height] = /viewBox="0 0 (\d+) (\d+)"/.exec(svg).slice(1).map(Number);
  const boxes = [
    ...svg.matchAll(/<rect x="(\S+)" y="(\S+)" width="(\S+)" height="(\S+)" rx="6" fill="#(?!ffffff|f8fafc)/g),
  ].map((match) => match.slice(1).map(Number));
  expect(boxes).toHaveLength(topology.nodes.length);
  for (const box of boxes) {
    const [x, y, w, h] = box;
    expect(x >= 0 && y >= 0 && x + w <= width && y + h <= height).toBe(true);
    expect(boxes.filter(([a, b, c, d]) => a < x + w && x < a + c && b < y + h && y < b + d)).toEqual([box]);
  }
  expect(toSvg({ nodes: [], edges: [] }).join('')).not.toMatch(/NaN|Infinity|undefined/);
});
