import { isRecord, keyOf, qualifiedName, type KubeObject } from '@keelson/api';
import { ApiError, hasCode } from '../client/api-error.ts';
import type { Client } from '../client/client.ts';
import { scopedPath, type Target } from '../client/paths.ts';
import { asObject, undecoded } from '../client/wire.ts';
import type { Logger } from '../log.ts';
import { backoffMs, messageOf, pause } from '../util.ts';
import { toEntry, type Entry } from './entry.ts';
import { inScope, type Source } from './source.ts';
import { Store } from './store.ts';

export interface InformerOptions {
  readonly log: Logger;
  /**
   * A watch that is silent for this long is opened again, in case its connection is dead. That is no fault: the API server
   * sends its bookmark each minute only if its cache of the kind has moved on.
   */
  readonly watchIdleMs: number;
}

const ABSENT_RECHECK_LIMIT_MS = 10_000;
const FAILURE_BACKOFF_LIMIT_MS = 15_000;
/** A watch that ends sooner than this without progress counts as a failure, so that it cannot spin. */
const HEALTHY_WATCH_MS = 1000;

/** Fills a store by listing and watching, and recovers from everything until it is stopped. */
export class Informer<T extends KubeObject> {
  readonly store: Store<T>;
  readonly source: Source<T>;
  readonly #client: Client;
  readonly #log: Logger;
  readonly #watchIdleMs: number;
  readonly #stopped = new AbortController();
  readonly #firstAnswer = Promise.withResolvers<void>();
  readonly #doubts = new Map<string, { readonly target: Target; check?: Promise<void> }>();
  #state: 'unlisted' | 'served' | 'absent' = 'unlisted';
  #lastError: unknown;
  #version: string | undefined;

  constructor(client: Client, source: Source<T>, { log, watchIdleMs }: InformerOptions) {
    this.source = source;
    this.store = new Store(source.trim !== undefined);
    this.#client = client;
    this.#log = log.child({ kind: qualifiedName(source.of) });
    this.#watchIdleMs = watchIdleMs;
    void this.#run();
  }

  get listed(): boolean {
    return this.#state !== 'unlisted';
  }

  /** Whether `served` would say yes without waiting. */
  get trusted(): boolean {
    return this.#state === 'served' && this.#doubts.size === 0;
  }

  /** Waits until the store can be trusted. False when the cluster does not serve the kind. */
  async served(): Promise<boolean> {
    if (this.#state === 'unlisted') await this.#firstAnswer.promise;
    if (this.#state === 'unlisted') throw this.#lastError ?? new Error('the operator is stopping');
    if (this.#doubts.size > 0) await this.#resolveDoubts();
    return this.#state === 'served';
  }

  written(object: KubeObject): void {
    if (inScope(object, this.source.scope)) this.store.overtake(this.#entryOf(object));
  }

  /** Has the object read again before the store is next used. */
  doubt({ name, namespace }: Target): void {
    const { scope, of: kind } = this.source;
    const elsewhere =
      (scope.namespace ?? namespace) !== namespace || (scope.fields?.['metadata.name'] ?? name) !== name;
    const target = { name, namespace: kind.namespaced ? namespace : undefined };
    if (!elsewhere) this.#doubts.set(keyOf(target), { target });
  }

  stop(): void {
    this.#stopped.abort();
    this.#firstAnswer.resolve();
  }

  async #resolveDoubts(): Promise<void> {
    const checks = [...this.#doubts].map(([key, doubt]) => {
      doubt.check ??= this.#reread(doubt.target).then(
        () => {
          if (this.#doubts.get(key) === doubt) this.#doubts.delete(key);
        },
        (error: unknown) => {
          doubt.check = undefined;
          throw error;
        },
      );
      return doubt.check;
    });
    await Promise.all(checks);
  }

  async #reread(target: Target): Promise<void> {
    const known = this.store.get(keyOf(target));
    const live = await this.#client.get(undecoded(this.source.of), target);
    if (live && inScope(live, this.source.scope)) this.written(live);
    else if (known) this.store.forget(known);
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopped;
    let failures = 0;
    while (!signal.aborted) {
      let limitMs = FAILURE_BACKOFF_LIMIT_MS;
      let watchStarted = Infinity;
      try {
        const version = (this.#version ??= await this.#list());
        watchStarted = performance.now();
        await this.#watch(version);
      } catch (error) {
        if (signal.aborted) return;
        this.#recover(error);
        if (this.#state === 'absent') limitMs = ABSENT_RECHECK_LIMIT_MS;
      }
      this.#firstAnswer.resolve();
      if (performance.now() - watchStarted > HEALTHY_WATCH_MS) failures = 0;
      await pause(backoffMs(failures++, 100, limitMs), signal);
    }
  }

  #recover(error: unknown): void {
    this.#lastError = error;
    const tooNew = hasCode(error, 504) && error.message.includes('Too large resource version');
    if (hasCode(error, 404, 410) || tooNew) this.#version = undefined;
    if (hasCode(error, 404)) {
      this.store.finishList(new Map(), '0', 'background');
      this.#enter('absent');
    } else {
      this.#log[hasCode(error, 410) ? 'debug' : 'warn']({ error: messageOf(error) }, 'watch interrupted; reconnecting');
    }
  }

  #enter(state: 'served' | 'absent'): void {
    const previous = this.#state;
    this.#state = state;
    this.#firstAnswer.resolve();
    if (previous === state) return;
    if (state === 'absent') this.#log.info('the cluster does not serve this kind; waiting for it');
    if (previous === 'absent') this.#log.info('the cluster now serves this kind');
    if (previous !== 'unlisted' || this.#lastError) this.store.wakeAll();
  }

  async #list(): Promise<string> {
    const listed = new Map<string, Entry<T>>();
    let version = '';
    this.store.beginList();
    for await (const page of this.#client.pages(this.source.of, this.source.scope, this.#stopped.signal)) {
      version = page.resourceVersion;
      for (const item of page.items) listed.set(keyOf(item.metadata), this.#entryOf(item));
    }
    this.store.finishList(listed, version, this.#state === 'served' ? 'fresh' : 'background');
    this.#enter('served');
    return version;
  }

  async #watch(resourceVersion: string): Promise<void> {
    // Spread out, so that watches started together do not all end together.
    const timeoutSeconds = Math.round(300 + 300 * Math.random());
    const query = { watch: true, allowWatchBookmarks: true, resourceVersion, timeoutSeconds };
    const path = scopedPath(this.source.of, this.source.scope, query);
    const request = { method: 'GET', path, signal: this.#stopped.signal } as const;
    for await (const lines of this.#client.transport.lines(request, this.#watchIdleMs)) {
      for (const line of lines) if (line !== '') this.#handle(line);
    }
  }

  #handle(line: string): void {
    const { type, object } = parseEvent(line);
    if (type === 'ERROR') {
      throw ApiError.fromStatus(isRecord(object) && typeof object['code'] === 'number' ? object['code'] : 0, object);
    }
    const changed = asObject(object);
    if (type !== 'BOOKMARK') this.store.observe(changed, type === 'DELETED' ? undefined : () => this.#entryOf(changed));
    this.#version = changed.metadata.resourceVersion;
  }

  #entryOf(object: KubeObject): Entry<T> {
    const entry = toEntry(this.source, object, this.#client.fieldManager);
    if (entry.problem)
      this.#log.warn({ object: keyOf(object.metadata), problem: entry.problem }, 'object cannot be read');
    return entry;
  }
}

function parseEvent(line: string): Record<string, unknown> {
  try {
    const event: unknown = JSON.parse(line);
    if (isRecord(event)) return event;
  } catch {
    // The parser's message would quote the object, which may be a Secret.
  }
  throw new ApiError(0, 'BadAnswer', 'the watch sent a line that is not an event');
}
