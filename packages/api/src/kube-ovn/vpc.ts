import type { LabelSelector } from '../core/selector.ts';
import { neighbourKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';
import type { TypeOf } from '../schema/schema.ts';
import { CLUSTER_KIND, conditions, flag, text, texts, whole } from './fields.ts';

const staticRoute = s.object({
  cidr: text,
  nextHopIP: text,
  policy: text,
  routeTable: text,
  ecmpMode: text,
  bfdId: text,
});
export type StaticRoute = TypeOf<typeof staticRoute>;

const policyRoute = s.object({ priority: whole, match: text, action: text, nextHopIP: text });
export type PolicyRoute = TypeOf<typeof policyRoute>;

export const Vpc = neighbourKind({
  ...CLUSTER_KIND,
  kind: 'Vpc',
  plural: 'vpcs',
  spec: s.object({
    defaultSubnet: text,
    namespaces: texts,
    staticRoutes: s.array(staticRoute).optional(),
    policyRoutes: s.array(policyRoute).optional(),
    vpcPeerings: s.array(s.object({ remoteVpc: text, localConnectIP: text })).optional(),
    enableExternal: flag,
    extraExternalSubnets: texts,
    enableBfd: flag,
    bfdPort: s.object({ enabled: flag, ip: text, nodeSelector: s.opaque<LabelSelector>().optional() }).optional(),
  }),
  status: s.object({
    conditions,
    standby: flag,
    default: flag,
    defaultLogicalSwitch: text,
    router: text,
    tcpLoadBalancer: text,
    udpLoadBalancer: text,
    sctpLoadBalancer: text,
    tcpSessionLoadBalancer: text,
    udpSessionLoadBalancer: text,
    sctpSessionLoadBalancer: text,
    subnets: texts,
    vpcPeerings: texts,
    enableExternal: flag,
    extraExternalSubnets: texts,
    enableBfd: flag,
    bfdPort: s.object({ name: text, ip: text, nodes: texts }).optional(),
  }),
});
export type Vpc = ObjectOf<typeof Vpc>;

export const VpcDns = neighbourKind({
  ...CLUSTER_KIND,
  kind: 'VpcDns',
  plural: 'vpc-dnses',
  spec: s.object({ vpc: text, subnet: text, replicas: whole }),
  status: s.object({ conditions, active: flag }),
});
export type VpcDns = ObjectOf<typeof VpcDns>;

export const SwitchLBRule = neighbourKind({
  ...CLUSTER_KIND,
  kind: 'SwitchLBRule',
  plural: 'switch-lb-rules',
  spec: s.object({
    vip: text,
    namespace: text,
    selector: texts,
    endpoints: texts,
    sessionAffinity: text,
    ports: s.array(s.object({ name: text, port: whole, targetPort: whole, protocol: text })).optional(),
  }),
  status: s.object({ conditions, service: text, ports: text }),
});
export type SwitchLBRule = ObjectOf<typeof SwitchLBRule>;
