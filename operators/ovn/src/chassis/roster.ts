import { isDeleting } from '@keelson/api';
import { matchesSelector, type LabelSelector, type Node } from '@keelson/api/core';
import type { ChassisNode, OVNChassis } from '@keelson/api/ovn';
import { digest } from '@keelson/reconcile-kit';
import { ANNOTATION_PREFIX } from '../shared/labels.ts';
import { capacityFor, configHashOf, systemIdOf } from './node-settings.ts';

// A node is claimed with a label, and both DaemonSets require that label. So two OVNChassis never share a node, and
// leaving one node out changes no pod template.

export const CLAIM_LABEL = `${ANNOTATION_PREFIX}/chassis`;
const LEAVING = 'Leaving.';
const KUBE_OVN_ANNOTATIONS = ['ovn.kubernetes.io/chassis', 'ovn.kubernetes.io/allocated'];

export function claimOf({ metadata }: OVNChassis): string {
  const readable = `${metadata.namespace}_${metadata.name}`;
  return readable.length + LEAVING.length <= 63 ? readable : `${digest(metadata.namespace, 12)}_${metadata.name}`;
}

export function claimedBy(chassis: OVNChassis): LabelSelector {
  const claim = claimOf(chassis);
  return { matchExpressions: [{ key: CLAIM_LABEL, operator: 'In', values: [claim, LEAVING + claim] }] };
}

export interface Roster {
  readonly nodes: readonly ChassisNode[];
  /** Selected, but not ours to manage. */
  readonly skipped: readonly {
    readonly name: string;
    readonly reason: 'NodeManagedByKubeOVN' | 'NodeConflict' | 'TooManyNodes';
    readonly holder?: string;
  }[];
}

/** `running` names the nodes that have an ovn-controller pod. */
export function planRoster(chassis: OVNChassis, nodes: readonly Node[], running: ReadonlySet<string>): Roster {
  const claim = claimOf(chassis);
  const holderOf = (node: Node): string | undefined => node.metadata.labels?.[CLAIM_LABEL]?.replace(LEAVING, '');
  const matches = (node: Node, matchLabels: Readonly<Record<string, string>>): boolean =>
    matchesSelector({ matchLabels }, node.metadata.labels);
  const known = new Map(chassis.status?.nodes?.map((entry) => [entry.name, entry]));
  const selected = isDeleting(chassis) ? [] : nodes.filter((node) => matches(node, chassis.spec.nodeSelector));
  const longestName = selected.reduce(
    (longest, { metadata }) => (metadata.name.length > longest.length ? metadata.name : longest),
    '',
  );
  let vacancies = capacityFor(chassis, longestName) - selected.filter((node) => holderOf(node) === claim).length;

  const staying = new Map<string, ChassisNode>();
  const skipped: Roster['skipped'][number][] = [];
  for (const node of selected.toSorted((left, right) => left.metadata.name.localeCompare(right.metadata.name))) {
    const { name, annotations = {} } = node.metadata;
    const holder = holderOf(node);
    if (KUBE_OVN_ANNOTATIONS.some((key) => key in annotations)) skipped.push({ name, reason: 'NodeManagedByKubeOVN' });
    else if (holder !== undefined && holder !== claim) skipped.push({ name, reason: 'NodeConflict', holder });
    else if (holder === undefined && vacancies-- <= 0) skipped.push({ name, reason: 'TooManyNodes' });
    else {
      const gateway = chassis.spec.gateway !== undefined && matches(node, chassis.spec.gateway.nodeSelector);
      staying.set(
        name,
        stay(chassis, { name, systemID: systemIdOf(chassis, name), gateway }, known.get(name), running.has(name)),
      );
    }
  }

  // The label finds a node again after the status is lost. A node that another holds by now is no longer ours to clear.
  const held = nodes.filter((node) => holderOf(node) === claim).map(({ metadata }) => metadata.name);
  const lost = new Set(
    nodes.filter((node) => ![claim, undefined].includes(holderOf(node))).map(({ metadata }) => metadata.name),
  );
  const leaving = [...new Set([...known.keys(), ...held])]
    .filter((name) => !staying.has(name) && !lost.has(name))
    .map((name): ChassisNode => ({
      name,
      systemID: systemIdOf(chassis, name),
      gateway: false,
      gatewayEvacuated: evacuation(known.get(name)),
      leaving: true,
    }));
  return {
    nodes: [...staying.values(), ...leaving].toSorted((left, right) => left.name.localeCompare(right.name)),
    skipped,
  };
}

function stay(
  chassis: OVNChassis,
  identity: ChassisNode,
  before: ChassisNode | undefined,
  running: boolean,
): ChassisNode {
  const wanted = configHashOf(chassis, identity);
  // A pod applies the settings as it starts. One that runs already may have any, until the apply Job has run.
  const current = before?.configHash === wanted || (!running && (!before || before.leaving === true));
  return {
    ...identity,
    configHash: current ? wanted : undefined,
    gatewayEvacuated: identity.gateway ? undefined : evacuation(before),
  };
}

/** False while an evacuation is owed, and undefined for a node that never was a gateway. */
function evacuation(before: ChassisNode | undefined): boolean | undefined {
  return before?.gateway ? false : before?.gatewayEvacuated;
}

/** The nodes whose label must change, with its new value; null removes it. */
export function planClaims(
  chassis: OVNChassis,
  nodes: readonly Node[],
  roster: readonly ChassisNode[],
): { node: Node; value: string | null }[] {
  const claim = claimOf(chassis);
  const entries = new Map(roster.map((entry) => [entry.name, entry]));
  return nodes.flatMap((node) => {
    const [entry, present] = [entries.get(node.metadata.name), node.metadata.labels?.[CLAIM_LABEL]];
    const value = entry ? `${entry.leaving ? LEAVING : ''}${claim}` : null;
    const ours = present?.replace(LEAVING, '') === claim;
    return value !== present && (entry || ours) ? { node, value } : [];
  });
}
