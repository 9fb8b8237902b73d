import { isDeleting } from '@keelson/api';
import { matchesSelector, Node, StatefulSet, type Pod } from '@keelson/api/core';
import type { AZEdgeRouter, ReplicaReport } from '@keelson/api/edge-router';
import * as kubeOvn from '@keelson/api/kube-ovn';
import {
  invalid,
  listed,
  no,
  waiting,
  watched,
  yes,
  type Explanation,
  type Failure,
  type Finding,
} from '@keelson/reconcile-kit';
import { untilRolledOut } from '../shared/frr-pod.ts';
import { subnetFailure } from '../shared/subnets.ts';
import { POOL_EXHAUSTED } from './allocation.ts';
import type { Resolution } from './resolve.ts';

export const CONFIG_VALID = 'ConfigValid';

export const nodes = watched(Node, {
  trim: ({ apiVersion, kind, metadata, spec }) => ({
    apiVersion,
    kind,
    metadata: { ...metadata, annotations: undefined },
    spec: { unschedulable: spec?.unschedulable, taints: spec?.taints },
  }),
});

/** What the spec asks for and the router has no room for. */
function shortfall({ shortage, skipped }: Resolution): Explanation | undefined {
  const unplaced = skipped.filter(({ reason }) => reason === POOL_EXHAUSTED);
  if (unplaced[0]) {
    return {
      reason: POOL_EXHAUSTED,
      message: `${listed(unplaced.map(({ vpc }) => vpc))} cannot be attached: ${unplaced[0].message}`,
    };
  }
  return shortage === undefined ? undefined : { reason: 'ReplicaCountTooLarge', message: shortage };
}

function configValid(resolution: Resolution): Finding {
  const { warnings } = resolution;
  const short = shortfall(resolution);
  const message = [...(short ? [short.message] : []), ...warnings.slice(0, 10)].join('; ');
  return message ? no(short?.reason ?? 'PartlyApplied', message) : yes('Valid', 'the whole spec is in force');
}

function vpcsAttached({ skipped, status }: Resolution): Finding {
  const troubled = [
    ...skipped.filter(({ reason }) => reason !== 'OtherZone'),
    ...status.resolvedAZVPCs.flatMap(({ name, externalVLANError: message }) =>
      message ? [{ vpc: name, reason: 'VPCMisconfigured', message }] : [],
    ),
  ];
  const [first] = troubled;
  if (!first) return yes('Attached', `${status.resolvedAZVPCs.length} VPCs are attached`);
  const others = troubled.length > 1 ? `; see also ${listed(troubled.slice(1).map(({ vpc }) => vpc))}` : '';
  return no(first.reason, `${first.vpc}: ${first.message}${others}`);
}

function schedulable({ spec }: AZEdgeRouter, replicas: number, all: readonly Node[]): Finding {
  const isOpen = (node: Node): boolean =>
    !node.spec?.unschedulable && !node.spec?.taints?.some(({ effect }) => effect !== 'PreferNoSchedule');
  const count = all.filter(
    (node) => isOpen(node) && matchesSelector({ matchLabels: spec.nodeSelector }, node.metadata.labels),
  ).length;
  const found = `${count} schedulable nodes match spec.nodeSelector`;
  return count >= (spec.allowColocatedReplicas ? 1 : replicas)
    ? yes('EnoughNodes', found)
    : no('NotEnoughNodes', `${found}, for ${replicas} replicas; add nodes, or lower spec.replicaCount`);
}

function redundancy(replicas: number, pods: readonly Pod[]): Finding {
  if (replicas < 2) return no('SingleReplica', 'one replica has no stand-in; raise spec.replicaCount');
  const placed = pods.filter((pod) => !isDeleting(pod)).flatMap((pod) => pod.spec?.nodeName ?? []);
  const shared = placed.find((node, index) => placed.indexOf(node) < index);
  if (shared !== undefined) return no('ReplicasColocated', `replicas share node ${shared}, and would fail together`);
  return placed.length < 2
    ? { holds: 'Unknown', reason: 'PodsNotScheduled', message: `${placed.length} of ${replicas} pods have a node` }
    : yes('ReplicasSpread', `the pods are on ${placed.length} nodes`);
}

export function conditionsOf(
  router: AZEdgeRouter,
  resolution: Resolution,
  pods: readonly Pod[],
  all: readonly Node[],
): Record<string, Finding> {
  const { replicas } = resolution.status.routing;
  return {
    [CONFIG_VALID]: configValid(resolution),
    VPCsAttached: vpcsAttached(resolution),
    ReplicasSchedulable: schedulable(router, replicas, all),
    ReplicaRedundancy: redundancy(replicas, pods),
  };
}

function untilLinked({ status, inventory }: Resolution): Failure | undefined {
  const pending = status.resolvedAZVPCs.flatMap(({ transitSubnet: name }) => {
    const subnet = inventory.ovnSubnets.get(name);
    const failure = subnetFailure(subnet);
    return subnet && kubeOvn.isSubnetReady(subnet) ? [] : [failure ? `${name} (${failure})` : name];
  });
  const message = `waiting for Kube-OVN to make ${listed(pending)} ready`;
  return pending.length > 0 ? waiting('WaitingForTransitSubnets', message) : undefined;
}

function untilServed({ status }: Resolution, reports: readonly ReplicaReport[]): Failure | undefined {
  const [behind] = reports.flatMap(({ name, vpcs }) => {
    const served = new Set(vpcs);
    const missing = status.resolvedAZVPCs.filter((vpc) => !served.has(vpc.name)).map((vpc) => vpc.name);
    return missing.length > 0 ? [`waiting for ${name} to serve ${listed(missing)}`] : [];
  });
  return behind === undefined ? undefined : waiting('WaitingForReplicas', behind);
}

/** What keeps a router whose children are all applied from being Ready. */
export function problemOf(
  resolution: Resolution,
  set: StatefulSet,
  reports: readonly ReplicaReport[],
  ofRoutes: readonly string[],
): Failure | undefined {
  const short = shortfall(resolution);
  if (short) return invalid(short.reason, short.message);
  const ofReplicas = reports.flatMap(({ name, problems: [first] }) => (first ? [`${name}: ${first}`] : []));
  const problems = [...ofReplicas, ...ofRoutes];
  const failedTask = problems.length > 0 ? waiting('TaskFailed', problems.join('; ')) : undefined;
  return untilLinked(resolution) ?? untilRolledOut(set) ?? failedTask ?? untilServed(resolution, reports);
}
