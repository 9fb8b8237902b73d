import { madeBy, OPERATOR_LABEL, ownerIdOf, type Kind, type KubeObject } from '@keelson/api';
import * as ovn from '@keelson/api/kube-ovn';
import { byName, index, watched, type Index, type Source } from '@keelson/reconcile-kit';
import { OPERATOR_NAME } from '../settings.ts';

/** This operator's children of a kind. It is the cache that the kit keeps of them anyway. */
export function ours<T extends KubeObject>(kind: Kind<T>, trim?: (object: T) => T): Source<T> {
  return watched(kind, { labels: madeBy(OPERATOR_NAME), trim });
}

/** Declares a kind whose cache costs nothing until a pass reads a source of it. */
export const onDemand = <T extends KubeObject>(kind: Kind<T>): Source<T> => byName(kind);

export const foreignVpcs = watched(ovn.Vpc, {
  labels: { matchExpressions: [{ key: OPERATOR_LABEL, operator: 'NotIn', values: [OPERATOR_NAME] }] },
  trim: (vpc) => ({ ...vpc, status: undefined }),
});

/** Without the address counts, which change with every pod. */
export const allSubnets = watched(ovn.Subnet, {
  trim: (subnet) => ({
    ...subnet,
    status: { conditions: ovn.isSubnetReady(subnet) ? [{ type: 'Ready', status: 'True' }] : [] },
  }),
});

function by<T extends KubeObject>(source: Source<T>, valueOf: (object: T) => string | undefined): Index<T> {
  return index(source, (object) => [valueOf(object) ?? []].flat());
}

export const byOwner = <T extends KubeObject>(source: Source<T>): Index<T> => by(source, ownerIdOf);

export const SUBNETS_BY_VPC = by(allSubnets, ({ spec }) => spec.vpc);
export const SUBNETS_BY_BOUND_NAMESPACE = index(allSubnets, ({ spec }) => spec.namespaces ?? []);
export const VPCS_BY_DEFAULT_SUBNET = by(ours(ovn.Vpc), ({ spec }) => spec.defaultSubnet || undefined);
export const DNS_BY_SUBNET = by(ours(ovn.VpcDns), ({ spec }) => spec.subnet);

export const GATEWAYS_BY_VPC = by(ours(ovn.VpcNatGateway), ({ spec }) => spec.vpc);
export const GATEWAYS_BY_SUBNET = by(ours(ovn.VpcNatGateway), ({ spec }) => spec.subnet);
export const IPTABLES_EIPS_BY_GATEWAY = by(ours(ovn.IptablesEIP), ({ spec }) => spec.natGwDp);
export const IPTABLES_SNAT_BY_EIP = by(ours(ovn.IptablesSnatRule), ({ spec }) => spec.eip);
export const IPTABLES_DNAT_BY_EIP = by(ours(ovn.IptablesDnatRule), ({ spec }) => spec.eip);

export const SNAT_BY_EIP = by(ours(ovn.OvnSnatRule), ({ spec }) => spec.ovnEip);
export const SNAT_BY_SUBNET = by(ours(ovn.OvnSnatRule), ({ spec }) => spec.vpcSubnet);
export const FIPS_BY_EIP = by(ours(ovn.OvnFip), ({ spec }) => spec.ovnEip);
export const FIPS_BY_VPC = by(ours(ovn.OvnFip), ({ spec }) => spec.vpc);
export const DNAT_BY_EIP = by(ours(ovn.OvnDnatRule), ({ spec }) => spec.ovnEip);
export const DNAT_BY_VPC = by(ours(ovn.OvnDnatRule), ({ spec }) => spec.vpc);
