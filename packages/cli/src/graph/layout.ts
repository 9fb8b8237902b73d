import { Graph, layout } from '@dagrejs/dagre';

interface Size {
  readonly width: number;
  readonly height: number;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

/** A rectangle, by its centre. */
export type Place = Size & Point;
/** A line's corners, and the centre of its label. */
export type Route = Partial<Point> & { readonly points: readonly Point[] };

export interface Arrangement extends Size {
  groupOf(this: void, group: string): Place;
  placeOf(this: void, id: string): Place;
  routeOf(this: void, index: number): Route;
}

/** What we use of dagre's graph. Its own declarations do not resolve under Node's module rules. */
interface LayoutGraph {
  setGraph(options: object): void;
  setNode(id: string, size: object): void;
  setParent(id: string, parent: string): void;
  setEdge(from: string, to: string, label: object, name: string): void;
  graph(): Size;
  node(id: string): Place;
  edge(from: string, to: string, name: string): Route;
}

/** Left to right, so that a VPC's many subnets stack up instead of widening the page. A line's size is its label's. */
export function arrange(
  boxes: readonly (Size & { readonly id: string; readonly group: string })[],
  lines: readonly (Partial<Size> & { readonly from: string; readonly to: string })[],
): Arrangement {
  const graph = new Graph({ compound: true, multigraph: true }) as LayoutGraph;
  const groupId = (group: string): string => `group/${group}`;
  graph.setGraph({ rankdir: 'LR', nodesep: 28, edgesep: 16, ranksep: 36, marginx: 16, marginy: 24 });
  for (const { id, group, width, height } of boxes) {
    graph.setNode(groupId(group), {});
    graph.setNode(id, { width, height });
    graph.setParent(id, groupId(group));
  }
  for (const [index, { from, to, width = 0, height = 0 }] of lines.entries())
    graph.setEdge(from, to, { width, height, labelpos: 'c' }, String(index));
  if (boxes.length > 0) layout(graph);
  const { width, height } = boxes.length > 0 ? graph.graph() : { width: 1, height: 1 };
  return {
    width: Math.ceil(width),
    height: Math.ceil(height),
    groupOf: (group) => graph.node(groupId(group)),
    placeOf: (id) => graph.node(id),
    routeOf: (index) => graph.edge(lines[index]?.from ?? '', lines[index]?.to ?? '', String(index)),
  };
}
