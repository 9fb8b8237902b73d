import { s } from '@keelson/api';
import { EIp, ElasticIP, FIp, NATGateway, SecurityGroup, Subnet, UnderlaySubnet, VPC } from '@keelson/api/network';
import type { ChartDefinition } from '@keelson/devtools';
import { operator } from './operator.ts';

export const chart: ChartDefinition = {
  operator,
  kinds: [VPC, Subnet, UnderlaySubnet, SecurityGroup, NATGateway, ElasticIP, EIp, FIp],
  values: {
    systemNamespaces: s
      .array(s.dnsLabel())
      .default(['kube-system', 'kube-public', 'kube-node-lease'])
      .doc("Namespaces whose workloads admission never sees, beside the operator's own and Kube-OVN's."),
  },
};
