import { falseCondition, type Draft } from '@keelson/api';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import type { Addressing } from '@keelson/api/network';
import * as ip from '@keelson/ip';
import { child, invalid, type Failure } from '@keelson/reconcile-kit';
import { cidrsIn } from './cidr-index.ts';
import { waitingForKubeOvn } from './readiness.ts';

const usedIn = ({ status }: kubeOvn.Subnet): number => Math.max(status?.v4usingIPs ?? 0, status?.v6usingIPs ?? 0);

export const subnetChild = child(kubeOvn.Subnet, {
  replaceWhen: (live, wanted) => wanted.spec.vpc !== undefined && live.spec.vpc !== wanted.spec.vpc,
  heldBy: (live) => (usedIn(live) > 0 ? `addresses in use: ${usedIn(live)}; delete the pods and VMs on it` : undefined),
});

/** In exactly the form that Kube-OVN would rewrite them to. */
export function addressingSpec({ cidrs, gateways, excluded }: Addressing): kubeOvn.Subnet['spec'] {
  return {
    cidrBlock: ip.formatDualStack(cidrs),
    protocol: ip.protocolOf(cidrs),
    gateway: ip.formatDualStack(gateways),
    excludeIps: excluded.map(String).sort(),
  };
}

export function attachment(name: string, namespace: string): Draft<NetworkAttachmentDefinition> {
  const config = kubeOvn.attachmentConfig(kubeOvn.providerOf(name, namespace));
  return NetworkAttachmentDefinition.draft({ metadata: { name }, spec: { config } });
}

/** On a dual-stack subnet each interface takes one address of each family, so the scarcer family counts. */
export function addressCounts(live: kubeOvn.Subnet | undefined): { availableIPs: number; usedIPs: number } {
  if (!live) return { availableIPs: 0, usedIPs: 0 };
  const free = { IPv4: live.status?.v4availableIPs ?? 0, IPv6: live.status?.v6availableIPs ?? 0 };
  const scarcest = Math.min(Number.MAX_SAFE_INTEGER, ...cidrsIn(live.spec.cidrBlock).map(({ family }) => free[family]));
  return { availableIPs: Math.max(0, Math.floor(scarcest)), usedIPs: Math.floor(usedIn(live)) };
}

/** Kube-OVN would take these edits, and leave running pods with addresses or a gateway that no longer work. */
export function strandingEdit(live: kubeOvn.Subnet | undefined, wanted: Addressing): Failure | undefined {
  if (!live || usedIn(live) === 0) return undefined;
  const gateways = ip.members(wanted.gateways).map(String);
  const keepsNetworks = cidrsIn(live.spec.cidrBlock).every((old) =>
    ip.members(wanted.cidrs).some((cidr) => ip.contains(cidr, old)),
  );
  if (keepsNetworks && (live.spec.gateway?.split(',') ?? []).every((old) => gateways.includes(old))) return undefined;
  const limit = `the network may only grow from ${live.spec.cidrBlock} and keep gateway ${live.spec.gateway}`;
  return invalid(
    'SubnetInUse',
    `spec.${keepsNetworks ? 'gateway' : 'cidrBlock'}: while addresses are in use, ${limit}`,
  );
}

export function subnetProblem(live: kubeOvn.Subnet): Failure | undefined {
  if (kubeOvn.isSubnetReady(live)) return undefined;
  const message = falseCondition(live, 'Ready')?.message;
  return message ? invalid('RefusedByKubeOVN', `Kube-OVN reports: ${message}`) : waitingForKubeOvn(live);
}
