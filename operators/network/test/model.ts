import type { Kind } from '@keelson/api';
import * as ovn from '@keelson/api/kube-ovn';
import { EIp, ElasticIP, FIp, NATGateway, SecurityGroup, Subnet, UnderlaySubnet, VPC } from '@keelson/api/network';
import * as fc from 'fast-check';

/** Each tenant has two names to use. Joined to their namespaces, the first two tenants' are the same. */
export const TENANTS = [
  { namespace: 'p-q', first: 'a', second: 'b', vlanID: 1 },
  { namespace: 'p', first: 'q-a', second: 'q-b', vlanID: 2 },
  { namespace: '9-r', first: 'a', second: 'b.c', vlanID: 3 },
];
type Tenant = (typeof TENANTS)[number];

export interface Wish {
  readonly kind: Kind;
  readonly name: string;
  readonly spec: object;
}

/** Everything that a tenant may create. The flags choose among the forms of each spec. */
export function wishes({ first, second, vlanID }: Tenant, [one, two]: readonly boolean[]): Wish[] {
  const peering = (remoteVpcRef: string) => ({ vpcPeerings: one ? [{ remoteVpcRef }] : [] });
  const allowing = (remoteSecurityGroup: string) => ({
    ingressRules: one ? [{ remoteType: 'securityGroup', remoteSecurityGroup, policy: 'allow' }] : [],
  });
  const forward = (externalPort: string) => ({
    externalPort,
    internalIP: '10.0.0.5',
    internalPort: '22',
    eipRef: first,
  });
  return [
    {
      kind: VPC,
      name: first,
      spec: { ...peering(second), ...(two && { egress: { eipRef: first }, defaultSubnet: first }) },
    },
    { kind: VPC, name: second, spec: peering(first) },
    {
      kind: Subnet,
      name: first,
      spec: { vpcRef: first, cidrBlock: '10.0.0.0/24', excludeIPs: one ? ['10.0.0.9'] : [] },
    },
    { kind: Subnet, name: second, spec: { vpcRef: second, cidrBlock: two ? '10.1.0.0/24' : '10.2.0.0/24' } },
    { kind: SecurityGroup, name: first, spec: allowing(second) },
    { kind: SecurityGroup, name: second, spec: allowing(first) },
    {
      kind: NATGateway,
      name: first,
      spec: { vpcRef: first, subnetRef: first, dnatRules: (one ? ['1', '2'] : ['2', '3']).map(forward) },
    },
    { kind: ElasticIP, name: first, spec: { natGatewayRef: first } },
    { kind: EIp, name: first, spec: {} },
    { kind: EIp, name: second, spec: { externalNetworkType: 'public' } },
    { kind: FIp, name: first, spec: { eip: second, ipAddress: one ? '10.0.0.5' : '10.0.0.6' } },
    {
      kind: UnderlaySubnet,
      name: first,
      spec: { defaultInterface: 'bond0', vlanID, cidrBlock: two ? '10.8.0.0/24' : '10.9.0.0/24' },
    },
  ];
}

const wish = fc
  .tuple(fc.constantFrom(...TENANTS), fc.nat(11), fc.boolean(), fc.boolean())
  .map(([tenant, position, ...flags]) => ({
    namespace: tenant.namespace,
    ...(wishes(tenant, flags)[position] as Wish),
  }));

export const action = fc.oneof(
  { weight: 28, arbitrary: wish.map((target) => ({ verb: 'apply' as const, ...target })) },
  { weight: 11, arbitrary: wish.map((target) => ({ verb: 'delete' as const, ...target })) },
);

export interface Stored {
  readonly vpcs: readonly VPC[];
  readonly subnets: readonly Subnet[];
  readonly groups: readonly SecurityGroup[];
  readonly gateways: readonly NATGateway[];
  readonly elasticIps: readonly ElasticIP[];
  readonly eips: readonly EIp[];
  readonly fips: readonly FIp[];
  readonly underlays: readonly UnderlaySubnet[];
}

/** The children that a tenant's objects call for, as `<kind> of <owner>: <essence>`. It shares no code with the operator. */
export function expectedChildren({ first, second }: Tenant, stored: Stored): string[] {
  const named = <T extends { metadata: { name: string } }>(all: readonly T[], name?: string) =>
    all.find(({ metadata }) => metadata.name === name);
  const subnets = stored.subnets.filter(({ spec }) => named(stored.vpcs, spec.vpcRef));
  const lan = named(subnets, first);
  const gateway = lan && stored.gateways[0];
  const elasticIp = gateway && stored.elasticIps[0];
  const egress = named(stored.eips, named(stored.vpcs, first)?.spec.egress?.eipRef);
  const fip = lan && named(stored.eips, second) && stored.fips[0];

  const ofVpc = ({ metadata, spec }: VPC) => {
    const peer = named(stored.vpcs, spec.vpcPeerings?.[0]?.remoteVpcRef);
    const isFirst = metadata.name === first;
    const networks = isFirst ? [...(egress ? ['ext-cloud'] : []), ...(fip ? ['ext-public'] : [])] : [];
    const exit = isFirst && egress ? '198.18.0.1' : isFirst && gateway ? '10.0.0.254' : '';
    return `Vpc of ${metadata.name}: ${peer?.spec.vpcPeerings?.length ?? 0} peers, on [${networks.join()}], via [${exit}]`;
  };
  const ofGroup = ({ metadata, spec }: SecurityGroup) =>
    `SecurityGroup of ${metadata.name}: ${Number(!!named(stored.groups, spec.ingressRules?.[0]?.remoteSecurityGroup))} rules`;
  return [
    ...stored.vpcs.map(ofVpc),
    ...stored.groups.map(ofGroup),
    ...[...subnets, ...stored.underlays].map(({ metadata, spec }) => `Subnet of ${metadata.name}: ${spec.cidrBlock}`),
    ...stored.underlays.flatMap(() => [`Vlan of ${first}: `, `NetworkAttachmentDefinition of ${first}: `]),
    ...stored.eips.map(({ metadata }) => `OvnEip of ${metadata.name}: `),
    ...(gateway ? [`VpcNatGateway of ${first}: `] : []),
    ...(elasticIp ? [`IptablesEIP of ${first}: `] : []),
    ...((elasticIp && gateway.spec.dnatRules) ?? []).map(
      (rule) => `IptablesDnatRule of ${first}: ${rule.externalPort}`,
    ),
    ...(lan && egress ? [`OvnSnatRule of ${first}: `] : []),
    ...(fip ? [`OvnFip of ${first}: ${fip.spec.ipAddress}`] : []),
  ].sort();
}

export function essenceOf(child: { readonly kind: string }): string {
  if (child.kind === 'Vpc') {
    const { vpcPeerings = [], extraExternalSubnets = [], staticRoutes = [] } = (child as ovn.Vpc).spec;
    return `${vpcPeerings.length} peers, on [${extraExternalSubnets.join()}], via [${staticRoutes.map(({ nextHopIP }) => nextHopIP).join()}]`;
  }
  if (child.kind === 'SecurityGroup') return `${(child as ovn.SecurityGroup).spec.ingressRules?.length} rules`;
  if (child.kind === 'Subnet') return `${(child as ovn.Subnet).spec.cidrBlock}`;
  if (child.kind === 'IptablesDnatRule') return `${(child as ovn.IptablesDnatRule).spec.externalPort}`;
  return child.kind === 'OvnFip' ? `${(child as ovn.OvnFip).status?.v4Ip}` : '';
}

const REFERRING_FIELDS: Record<string, Kind> = {
  vpc: ovn.Vpc,
  remoteVpc: ovn.Vpc,
  subnet: ovn.Subnet,
  vpcSubnet: ovn.Subnet,
  defaultSubnet: ovn.Subnet,
  vlan: ovn.Vlan,
  remoteSecurityGroup: ovn.SecurityGroup,
  natGwDp: ovn.VpcNatGateway,
  eip: ovn.IptablesEIP,
  ovnEip: ovn.OvnEip,
};

/** Every Kube-OVN object that a spec names, at any depth, as `<kind> <name>`. */
export function referencesIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([field, inner]) => {
    const kind = REFERRING_FIELDS[field];
    return kind && inner && inner !== ovn.DEFAULT_VPC ? [`${kind.kind} ${inner}`] : referencesIn(inner);
  });
}
