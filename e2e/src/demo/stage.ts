import type { Cluster } from '../harness/cluster.ts';

export type Work<A> = (stage: Stage) => Promise<A>;

/** What chapters share: the cluster, and work that several need or that runs ahead of its chapter. */
export class Stage {
  readonly cluster: Cluster;
  readonly #started = new Map<Work<unknown>, Promise<unknown>>();

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  /** Starts the work unless it has been started, and gives its result. A failure waits for whoever awaits it. */
  once<A>(work: Work<A>): Promise<A> {
    const result = (this.#started.get(work) as Promise<A> | undefined) ?? work(this);
    result.catch(() => undefined);
    this.#started.set(work, result);
    return result;
  }

  hasStarted(work: Work<unknown>): boolean {
    return this.#started.has(work);
  }

  /** Waits for all work, with any that it starts, so that nothing is made after the clean-up. */
  async settle(): Promise<void> {
    for (const result of this.#started.values()) await Promise.allSettled([result]);
  }
}
