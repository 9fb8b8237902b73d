import * as ovn from '@keelson/api/kube-ovn';
import { index } from '@keelson/reconcile-kit';

export const DEFAULT_NAT_NETWORK = 'ovn-vpc-external-network';

export const SUBNETS_BY_VPC = index(ovn.Subnet, ({ spec }) => [spec.vpc ?? '']);
export const IPS_BY_SUBNET = index(ovn.IP, ({ spec }) => [spec.subnet ?? '']);
export const OVN_EIPS_BY_SUBNET = index(ovn.OvnEip, ({ spec }) => [spec.externalSubnet ?? '']);
export const IPTABLES_EIPS_BY_SUBNET = index(ovn.IptablesEIP, ({ spec }) => [
  spec.externalSubnet || DEFAULT_NAT_NETWORK,
]);
export const GATEWAYS_BY_SUBNET = index(ovn.VpcNatGateway, ({ spec }) => [spec.subnet ?? '']);
