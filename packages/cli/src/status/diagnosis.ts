import { Deployment, Node } from '@keelson/api/core';
import type { Link, Relation, Vertex } from './explorer.ts';

export interface Summary {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly healthy: boolean;
  readonly state: string;
  readonly message?: string;
}

export interface Tree extends Summary {
  readonly relation?: Relation;
  /** Its children are under another place where it appears. */
  readonly repeated?: boolean;
  readonly children: readonly Tree[];
}

export interface Diagnosis extends Tree {
  /** Where the chains of trouble end. Empty when all is well. */
  readonly causes: readonly Summary[];
}

export function diagnose(root: Vertex): Diagnosis {
  return { ...treeOf(root), causes: causesOf(root) };
}

function summarize({ kind, namespace, name, health: { healthy, state, message } }: Vertex): Summary {
  return { apiVersion: kind.apiVersion, kind: kind.kind, namespace, name, healthy, state, message };
}

/** Breadth first, so that an object is shown in full where it is nearest to the root. */
function treeOf(root: Vertex): Tree {
  const shownBy = new Map<Vertex, Link | undefined>([[root, undefined]]);
  for (const vertex of shownBy.keys()) {
    for (const link of vertex.links) if (!shownBy.has(link.to)) shownBy.set(link.to, link);
  }
  const grow = (vertex: Vertex, link?: Link): Tree => {
    const repeated = shownBy.get(vertex) !== link;
    const children = repeated ? [] : vertex.links.map((next) => grow(next.to, next));
    return { ...summarize(vertex), relation: link?.relation, ...(repeated && { repeated }), children };
  };
  return grow(root);
}

function causesOf(root: Vertex): Summary[] {
  const causes = new Map<Vertex, Summary>();
  const visited = new Set<Vertex>();
  const visit = (vertex: Vertex, path: readonly Vertex[]): void => {
    if (visited.size === visited.add(vertex).size) return;
    const onward = vertex.links.filter(({ to }) => to !== vertex && !path.includes(to));
    const { healthy, atFault } = vertex.health;
    const blamed = healthy || atFault ? [] : blame(onward);
    if (!healthy && blamed.length === 0) causes.set(vertex, summarize(vertex));
    for (const { relation, to } of blamed) {
      if (relation !== 'heldBy' || to.health.state === 'Deleting') visit(to, [...path, vertex]);
      else
        causes.set(to, {
          ...summarize(to),
          state: 'InUse',
          message: `it still uses ${vertex.kind.kind} ${vertex.name}`,
        });
    }
    for (const { relation, to } of onward) if (relation === 'contains') visit(to, [...path, vertex]);
  };
  visit(root, []);
  return [...causes.values()];
}

/** An absent object, operator or node explains the most, and then something that holds a deletion up. */
function blame(links: readonly Link[]): readonly Link[] {
  const holders = links.filter(({ relation }) => relation === 'heldBy');
  const unwell = links.filter(({ relation, to }) => relation !== 'contains' && !to.health.healthy);
  const absent = unwell.filter(
    ({ relation, to }) =>
      relation === 'needs' && (to.health.state === 'NotFound' || to.kind === Deployment || to.kind === Node),
  );
  return [absent, holders, unwell].find((group) => group.length > 0) ?? [];
}
