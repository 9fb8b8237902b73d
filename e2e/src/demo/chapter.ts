import type { Kind } from '@keelson/api';
import type { Operator } from '@keelson/reconcile-kit';
import type { Cluster } from '../harness/cluster.ts';

/** A system that Keelson works with and that the demo cannot install. */
export interface Neighbour {
  readonly name: string;
  readonly kinds: readonly Kind[];
  readonly standIn: Operator;
}

/** One part of the demo's story. It throws if what it shows is not so. */
export interface Chapter {
  readonly title: string;
  readonly neighbours: readonly Neighbour[];
  tell(cluster: Cluster): Promise<void>;
}
