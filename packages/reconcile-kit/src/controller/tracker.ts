import { Dependencies, type Priority, type Subscriber } from '../cache/topics.ts';
import type { WorkQueue } from '../queue/work-queue.ts';

/** Queues one object when something that it depends on changes, unless the change was its own. */
export class Tracker implements Subscriber {
  readonly dependencies = new Dependencies(this);
  readonly #key: string;
  readonly #queue: WorkQueue;
  /** A write's echo can arrive before its answer, so wakes during a pass are judged when it ends. */
  #pass: { readonly wrote: Set<string>; readonly wakes: [Priority, string | undefined][] } | undefined;

  constructor(key: string, queue: WorkQueue) {
    this.#key = key;
    this.#queue = queue;
  }

  wake(priority: Priority, version?: string): void {
    if (this.#pass) this.#pass.wakes.push([priority, version]);
    else this.#queue.add(this.#key, priority);
  }

  wrote(version: string): void {
    this.#pass?.wrote.add(version);
  }

  begin(): void {
    this.#pass = { wrote: new Set(), wakes: [] };
  }

  end(): void {
    const pass = this.#pass;
    this.#pass = undefined;
    this.dependencies.settle();
    for (const [priority, version] of pass?.wakes ?? []) {
      if (version === undefined || !pass?.wrote.has(version)) this.#queue.add(this.#key, priority);
    }
  }
}
