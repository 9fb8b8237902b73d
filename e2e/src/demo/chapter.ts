import type { Cluster } from '../harness/cluster.ts';
import type { Stage, Work } from './stage.ts';

/** One part of the demo's story. It throws if what it shows is not so. */
export interface Chapter {
  readonly title: string;
  /** Says why the chapter cannot run on this cluster, if it cannot. */
  readonly obstacle?: (cluster: Cluster) => string | undefined | Promise<string | undefined>;
  /** Slow, silent work that runs while the earlier chapters are told. `stage.once` gives its result. */
  readonly headStart?: Work<unknown>;
  tell(stage: Stage): Promise<void>;
}
