import { adding, membersOf, without, type Few } from './few.ts';

/** `fresh` is somebody's edit; `background` is start-up, resync and retry work, which yields to it. */
export type Priority = 'fresh' | 'background';

export interface Subscriber {
  /** `version` is the resourceVersion of the change, by which a writer knows its own. */
  wake(priority: Priority, version?: string): void;
}

/** Something that can be read and can change: one object, one value of an index, or a whole kind. */
export class Topic {
  subscribers: Few<Subscriber>;
  readonly #table: Map<string, Topic>;
  readonly #name: string;

  constructor(table: Map<string, Topic>, name: string) {
    this.#table = table;
    this.#name = name;
  }

  unsubscribe(subscriber: Subscriber): void {
    this.subscribers = without(this.subscribers, subscriber);
    if (!this.subscribers && this.#table.get(this.#name) === this) this.#table.delete(this.#name);
  }
}

export class Topics {
  readonly #table = new Map<string, Topic>();

  get size(): number {
    return this.#table.size;
  }

  subscribe(name: string, subscriber: Subscriber): Topic {
    let topic = this.#table.get(name);
    if (!topic) this.#table.set(name, (topic = new Topic(this.#table, name)));
    topic.subscribers = adding(topic.subscribers, subscriber);
    return topic;
  }

  notify(name: string, priority: Priority, version?: string): void {
    for (const subscriber of membersOf(this.#table.get(name)?.subscribers)) subscriber.wake(priority, version);
  }

  notifyAll(priority: Priority): void {
    for (const name of this.#table.keys()) this.notify(name, priority);
  }
}

/** Remembers what the last pass read, and hears of changes to exactly that. */
export class Dependencies {
  readonly #subscriber: Subscriber;
  #previous: readonly Topic[] = [];
  #current: Set<Topic> | undefined;
  #reads = 0;

  constructor(subscriber: Subscriber) {
    this.#subscriber = subscriber;
  }

  /** Subscribes at once, so that a change during the pass is not missed. `size` is the number of things that it read there. */
  track(topics: Topics, name: string, size = 1): void {
    this.#reads += size;
    (this.#current ??= new Set()).add(topics.subscribe(name, this.#subscriber));
  }

  /** Ends a pass: forgets what it did not read. Gives the number of things that it read. */
  settle(): number {
    const reads = this.#reads;
    this.#reads = 0;
    for (const topic of this.#previous) if (!this.#current?.has(topic)) topic.unsubscribe(this.#subscriber);
    this.#previous = [...(this.#current ?? [])];
    this.#current = undefined;
    return reads;
  }
}
