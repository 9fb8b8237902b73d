import { isDeepStrictEqual } from 'node:util';
import { isDeleting, keyOf, timestamp, type KubeObject } from '@keelson/api';
import type { Entry } from './entry.ts';
import { adding, membersOf, without, type Few } from './few.ts';
import { Tally, type Fact } from './tally.ts';
import { Topics, type Dependencies, type Priority } from './topics.ts';

export interface Change {
  readonly before: KubeObject | undefined;
  readonly after: KubeObject | undefined;
  readonly priority: Priority;
  readonly version: string | undefined;
}

export type Listener = (change: Change) => void;

/** Sorts entries into buckets. */
export type Indexer<T extends KubeObject> = { valuesOf(entry: Entry<T>): readonly string[] };

interface BuiltIndex<T extends KubeObject> {
  readonly indexer: Indexer<T>;
  readonly buckets: Map<string, Few<string>>;
  readonly topics: Topics;
}

/** Within one kind, the API server's resource versions are numbers that grow, until etcd is restored. */
const order = (version: string): number => Number(version);
const orderOf = (entry: Entry<KubeObject>): number => order(entry.object.metadata.resourceVersion);

/** The objects of one source. Only a list takes it back in time, and it shows our own writes at once. */
export class Store<T extends KubeObject> {
  readonly listeners = new Set<Listener>();
  readonly #entries = new Map<string, Entry<T>>();
  readonly #indexes = new Map<object, BuiltIndex<T>>();
  readonly #tallies = new Map<
    object,
    { readonly tally: Tally; factsOf(this: void, entry: Entry<T>): readonly Fact[] }
  >();
  readonly #keyTopics = new Topics();
  readonly #views = new Map<object, { readonly view: Store<T>; trim(this: void, object: T): T }>();
  readonly #trimmed: boolean;
  /** Versions that we wrote and that the watch has yet to deliver. */
  readonly #ahead = new Set<string>();
  #watchedUpTo = 0;
  #writtenDuringList: Set<string> | undefined;

  constructor(trimmed: boolean) {
    this.#trimmed = trimmed;
  }

  get inUse(): boolean {
    return this.listeners.size > 0 || this.#allTopics().some(({ size }) => size > 0);
  }

  get(key: string, reader?: Dependencies): Entry<T> | undefined {
    reader?.track(this.#keyTopics, key);
    return this.#entries.get(key);
  }

  entries(): IteratorObject<Entry<T>> {
    return this.#entries.values();
  }

  /** Sorted by key, so that a plan made from the result is the same every time. `id` names the index. */
  lookup(id: object, indexer: Indexer<T>, value: string, reader?: Dependencies): Entry<T>[] {
    const built = this.#indexes.get(id) ?? this.#build(id, indexer);
    const keys = [...membersOf(built.buckets.get(value))].sort();
    reader?.track(built.topics, value, keys.length);
    return keys.flatMap((key) => this.#entries.get(key) ?? []);
  }

  tally(id: object, factsOf: (entry: Entry<T>) => readonly Fact[]): Tally {
    const known = this.#tallies.get(id);
    if (known) return known.tally;
    const tally = new Tally();
    for (const entry of this.#entries.values()) tally.replace([], factsOf(entry), 'background');
    this.#tallies.set(id, { tally, factsOf });
    return tally;
  }

  /** A store that follows this one, and holds what `trim` keeps of each object. */
  view(trim: (object: T) => T): Store<T> {
    const known = this.#views.get(trim);
    if (known) return known.view;
    const view = new Store<T>(true);
    for (const [key, entry] of this.#entries) view.#entries.set(key, trimmed(entry, trim));
    this.#views.set(trim, { view, trim });
    return view;
  }

  /** Wakes every reader, as when the kind appears or vanishes. */
  wakeAll(): void {
    for (const topics of this.#allTopics()) topics.notifyAll('background');
    for (const { object } of this.#entries.values()) {
      for (const listener of this.listeners)
        listener({ before: object, after: object, priority: 'background', version: undefined });
    }
    for (const { view } of this.#views.values()) view.wakeAll();
  }

  beginList(): void {
    this.#writtenDuringList = new Set();
  }

  /** The entry that is held already if it is the same, so that a list does not double the memory. */
  reusing(entry: Entry<T>): Entry<T> {
    const known = this.#entries.get(keyOf(entry.object.metadata));
    // After a restore, one version can stand for two states.
    return known && isDeepStrictEqual(known.object, entry.object) ? known : entry;
  }

  finishList(listed: ReadonlyMap<string, Entry<T>>, version: string, priority: Priority): void {
    const newer = (key: string): boolean => {
      const entry = this.#writtenDuringList?.has(key) ? this.#entries.get(key) : undefined;
      return entry !== undefined && orderOf(entry) > order(version);
    };
    for (const key of this.#entries.keys()) if (!listed.has(key) && !newer(key)) this.#set(key, undefined, priority);
    for (const [key, entry] of listed) {
      if (!newer(key) && this.#entries.get(key) !== entry) this.#set(key, entry, priority);
    }
    this.#writtenDuringList = undefined;
    this.#watchedUpTo = order(version);
    this.#ahead.clear();
  }

  /** A watch event. `read` is absent for a deletion, and is not called for the echo of our own write. */
  observe({ metadata }: KubeObject, read?: () => Entry<T>): void {
    const key = keyOf(metadata);
    const version = metadata.resourceVersion;
    this.#watchedUpTo = order(version);
    if (this.#ahead.delete(version) && read) return;
    const known = this.#entries.get(key);
    if (!known || orderOf(known) <= order(version)) this.#set(key, read?.(), 'fresh', read && version);
    else for (const { view } of [{ view: this }, ...this.#views.values()]) view.#announceOvertaken(key, version);
  }

  /** An object as the API server just returned it. */
  overtake(entry: Entry<T>): void {
    const { metadata } = entry.object;
    const key = keyOf(metadata);
    const known = this.#entries.get(key);
    if (orderOf(entry) <= this.#watchedUpTo || (known && orderOf(entry) <= orderOf(known))) return;
    this.#writtenDuringList?.add(key);
    this.#ahead.add(metadata.resourceVersion);
    this.#set(key, entry, 'fresh', metadata.resourceVersion);
  }

  /** We deleted it. It stays, marked, until the watch confirms, so that nobody waits for an event that has passed. */
  markDeleted(key: string, uid: string | undefined): void {
    const known = this.#entries.get(key);
    if (!known || known.object.metadata.uid !== uid || isDeleting(known.object)) return;
    const metadata = { ...known.object.metadata, deletionTimestamp: timestamp() };
    this.#set(key, { ...known, object: { ...known.object, metadata } } as Entry<T>, 'fresh');
  }

  /** The API server says that this entry's object is gone. */
  forget(entry: Entry<T>): void {
    const key = keyOf(entry.object.metadata);
    if (this.#entries.get(key) === entry) this.#set(key, undefined, 'fresh');
  }

  /** The one way in which an entry changes. */
  #set(key: string, next: Entry<T> | undefined, priority: Priority, version?: string): void {
    const before = this.#entries.get(key);
    // The garbage collector can take its finalizer off before any pass has seen it.
    const stillOrphaning = before?.orphaning && next?.object.metadata.deletionTimestamp && sameObject(before, next);
    const after = stillOrphaning ? { ...next, orphaning: true } : next;
    if (!before && !after) return;
    if (after) this.#entries.set(key, after);
    else this.#entries.delete(key);
    for (const { trim, view } of this.#views.values()) view.#set(key, after && trimmed(after, trim), priority, version);
    if (this.#trimmed && before && after && sameButForVersion(before, after)) return;
    for (const built of this.#indexes.values()) {
      if (before) unfile(built, key, before);
      if (after) file(built, key, after);
    }
    for (const { tally, factsOf } of this.#tallies.values())
      tally.replace(before ? factsOf(before) : [], after ? factsOf(after) : [], priority, version);
    this.#announce(key, before, after, priority, version);
  }

  /** Our write overtook this event. Its change is in the store, but the writer has not acted on it. */
  #announceOvertaken(key: string, version: string): void {
    const known = this.#entries.get(key);
    this.#announce(key, known, known, 'fresh', version);
    for (const { tally, factsOf } of this.#tallies.values())
      for (const [topic] of known ? factsOf(known) : []) tally.topics.notify(topic, 'fresh', version);
  }

  #allTopics(): Topics[] {
    const ofTallies = this.#tallies.values().map(({ tally }) => tally.topics);
    return [this.#keyTopics, ...this.#indexes.values().map(({ topics }) => topics), ...ofTallies];
  }

  #announce(
    key: string,
    before: Entry<T> | undefined,
    after: Entry<T> | undefined,
    priority: Priority,
    version?: string,
  ): void {
    this.#keyTopics.notify(key, priority, version);
    for (const { indexer, topics } of this.#indexes.values()) {
      if (topics.size === 0) continue;
      const values = new Set([before, after].flatMap((entry) => (entry ? indexer.valuesOf(entry) : [])));
      for (const value of values) topics.notify(value, priority, version);
    }
    for (const listener of this.listeners)
      listener({ before: before?.object, after: after?.object, priority, version });
  }

  #build(id: object, indexer: Indexer<T>): BuiltIndex<T> {
    const built = { indexer, buckets: new Map<string, Few<string>>(), topics: new Topics() };
    for (const [key, entry] of this.#entries) file(built, key, entry);
    this.#indexes.set(id, built);
    return built;
  }
}

function trimmed<T extends KubeObject>(entry: Entry<T>, trim: (object: T) => T): Entry<T> {
  return entry.problem === undefined ? { ...entry, object: trim(entry.object) } : entry;
}

function file<T extends KubeObject>({ indexer, buckets }: BuiltIndex<T>, key: string, entry: Entry<T>): void {
  for (const value of indexer.valuesOf(entry)) buckets.set(value, adding(buckets.get(value), key));
}

function unfile<T extends KubeObject>({ indexer, buckets }: BuiltIndex<T>, key: string, entry: Entry<T>): void {
  for (const value of indexer.valuesOf(entry)) {
    if (without(buckets.get(value), key) === undefined) buckets.delete(value);
  }
}

function sameObject(left: Entry<KubeObject>, right: Entry<KubeObject>): boolean {
  return left.object.metadata.uid === right.object.metadata.uid;
}

function sameButForVersion(left: Entry<KubeObject>, right: Entry<KubeObject>): boolean {
  const metadata = { ...left.object.metadata, resourceVersion: right.object.metadata.resourceVersion };
  return left.orphaning === right.orphaning && isDeepStrictEqual({ ...left.object, metadata }, right.object);
}
