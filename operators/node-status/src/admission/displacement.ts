import type { Node } from '@keelson/api/core';
import type { RouterNodeConfigurationStatus } from '@keelson/api/node-status';
import * as E from 'fp-ts/lib/Either.js';
import { admit } from '../plan/admit.ts';
import type { Fault } from '../plan/problem.ts';
import { secretNamesIn, selects, type Resource } from '../shared/resource.ts';
import { indexOn } from '../shared/sources.ts';

export interface Displacement {
  readonly node: string;
  readonly victim: Resource;
}

export interface Fleet {
  readonly resources: readonly Resource[];
  readonly nodes: readonly Node[];
  readonly statuses: readonly RouterNodeConfigurationStatus[];
}

/** What a node's agent would find wrong. Conflicts depend on no password, bridge or history, so those are left blank. */
function faultsAmong(resources: readonly Resource[], index: number): readonly Fault[] {
  const passwords = new Map(secretNamesIn(resources).map((name) => [name, 'unread']));
  const blank = { hostBridges: { linux: new Set<string>(), ovs: undefined }, lastGood: new Map(), refused: new Map() };
  const admission = admit({ resources, node: { index, addresses: [], passwords }, ...blank });
  return E.isRight(admission) ? admission.right.faults : [];
}

/** A working resource that an edit to an older one would push off a node. */
export function displacementBy(edited: Resource, { resources, nodes, statuses }: Fleet): Displacement | undefined {
  const { uid } = edited.metadata;
  const others = resources.filter(({ metadata }) => metadata.uid !== uid);
  const statusOf = new Map(statuses.map((status) => [status.metadata.name, status]));
  // Most nodes select the same resources.
  const faultsBySelection = new Map<string, readonly Fault[]>();
  for (const node of nodes.filter((candidate) => selects(edited, candidate))) {
    const status = statusOf.get(node.metadata.name);
    const working = new Set(status?.status?.appliedResources?.map((applied) => applied.uid));
    if (!status || working.size === 0) continue;
    const beside = others.filter((resource) => selects(resource, node));
    const selection = beside.map(({ metadata }) => metadata.uid).join();
    const faults = faultsBySelection.get(selection) ?? faultsAmong([edited, ...beside], indexOn(status) ?? 0);
    faultsBySelection.set(selection, faults);
    const victim = faults.find(
      ({ lostTo, resource }) => lostTo === uid && working.has(resource?.metadata.uid ?? ''),
    )?.resource;
    if (victim) return { node: node.metadata.name, victim };
  }
  return undefined;
}
