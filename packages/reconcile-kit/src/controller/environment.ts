import type { Cluster } from '../cache/cluster.ts';
import type { RemoteClusters } from '../cache/remote-clusters.ts';
import type { EventRecorder } from '../events.ts';
import type { Logger } from '../log.ts';
import type { Metrics } from '../metrics.ts';
import type { Locks } from '../queue/locks.ts';

/** What the controllers of one operator share. */
export interface Environment {
  readonly operator: string;
  readonly cluster: Cluster;
  readonly remotes: RemoteClusters;
  readonly events: EventRecorder;
  readonly locks: Locks;
  readonly metrics: Metrics;
  readonly log: Logger;
  /** Throws unless this replica may write. */
  guard(this: void): void;
}
