import { falseCondition } from '@keelson/api';
import * as kubeOvn from '@keelson/api/kube-ovn';
import type { Subnet } from '@keelson/api/network';
import type * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import { parseIPv4Address, parseIPv4Cidr } from './prefixes.ts';

/** Kube-OVN writes both families into one text. */
const firstIPv4 = <A>(text: string | undefined, parse: (item: string) => ip.Parsed<A>): A | undefined =>
  (text ?? '').split(',').map(parse).find(E.isRight)?.right;

export const ipv4Cidr = (text: string | undefined): ip.Cidr | undefined => firstIPv4(text, parseIPv4Cidr);

/** Ignores a prefix length, which a BFD port's address may have. */
export const ipv4Address = (text: string | undefined): ip.Address | undefined =>
  firstIPv4(text, (item) => parseIPv4Address(item.replace(/\/\d+$/, '')));

/** Why Kube-OVN refused the subnet, if it did. */
export function subnetFailure(subnet: kubeOvn.Subnet | undefined): string | undefined {
  const refusal = falseCondition(subnet, 'Ready');
  return refusal && (refusal.message || 'it is not ready');
}

/** A name in a spec means the Subnet of that namespace if there is one, and otherwise Kube-OVN's own. */
export function findSubnet(
  { name, namespace }: { readonly name: string; readonly namespace: string },
  wrappers: readonly Subnet[],
  real: readonly kubeOvn.Subnet[],
): E.Either<string, kubeOvn.Subnet> {
  const wrapper = wrappers.find(({ metadata }) => metadata.namespace === namespace && metadata.name === name);
  const realName = wrapper ? wrapper.status?.realName : name;
  const found = real.find(({ metadata }) => metadata.name === realName);
  if (found) return E.right(found);
  return E.left(
    wrapper
      ? `waiting for Subnet ${name} to be provisioned`
      : `there is no Subnet ${name} in namespace ${namespace} or in Kube-OVN; create it`,
  );
}

export const LOGICAL_SWITCH = kubeOvn.podAnnotation(kubeOvn.PRIMARY_PROVIDER, 'logical_switch');
