import type { Priority } from '../cache/topics.ts';
import type { Metrics } from '../metrics.ts';
import { backoffMs } from '../util.ts';
import { FairLane } from './fair-lane.ts';

/** What a worker asks for next. */
export interface Next {
  readonly retry?: boolean;
  readonly afterMs?: number;
}

export interface QueueOptions {
  readonly name: string;
  readonly concurrency: number;
  readonly metrics: Metrics;
  readonly work: (key: string) => Promise<Next>;
}

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 5 * 60_000;
/** Longer delays overflow `setTimeout`. A pass that runs early just asks again. */
const LONGEST_TIMER_MS = 24 * 3600_000;
/** One turn in this many goes to background work, so that a stream of edits cannot starve it. */
const BACKGROUND_TURN = 8;
/** For this long after an edit, background work keeps to a share of the workers, so the next edit finds the API server free too. */
const YIELD_MS = 2000;
const YIELDING_SHARE = 1 / 4;

/** Runs each key on one worker at a time, however often it is added. */
export class WorkQueue {
  readonly #options: QueueOptions;
  readonly #labels: { readonly name: string };
  readonly #lanes = { fresh: new FairLane(), background: new FairLane() };
  readonly #queued = new Map<string, { priority: Priority; readonly since: number }>();
  /** Keys being worked on, with the priority of any add that came meanwhile. */
  readonly #active = new Map<string, Priority | undefined>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  #turn = 0;
  #backgroundRunning = 0;
  #yieldUntil = 0;
  #dispatchPending = false;
  #drained: PromiseWithResolvers<void> | undefined;

  constructor(options: QueueOptions) {
    this.#options = options;
    this.#labels = { name: options.name };
    options.metrics.queueDepth.set(this.#labels, 0);
  }

  add(key: string, priority: Priority): void {
    if (this.#drained) return;
    if (this.#active.has(key)) {
      if (this.#active.get(key) !== 'fresh') this.#active.set(key, priority);
      return;
    }
    const queued = this.#queued.get(key);
    if (queued) {
      if (priority === 'background' || queued.priority === 'fresh') return;
      this.#lanes.background.delete(key);
      queued.priority = priority;
    } else {
      this.#queued.set(key, { priority, since: performance.now() });
      this.#options.metrics.queueAdds.inc(this.#labels);
      this.#options.metrics.queueDepth.inc(this.#labels);
    }
    this.#lanes[priority].push(key);
    this.#scheduleDispatch();
  }

  /** Takes no more work, and waits for what is running. */
  async stop(): Promise<void> {
    this.#drained ??= Promise.withResolvers();
    for (const timer of this.#timers.values()) clearTimeout(timer);
    if (this.#active.size > 0) await this.#drained.promise;
  }

  /** Deferred, so that a burst of events for one key makes one pass. */
  #scheduleDispatch(): void {
    if (this.#dispatchPending) return;
    this.#dispatchPending = true;
    setImmediate(() => {
      this.#dispatchPending = false;
      while (!this.#drained && this.#active.size < this.#options.concurrency) {
        const key = this.#take();
        if (key === undefined) return;
        void this.#run(key);
      }
    });
  }

  #take(): string | undefined {
    const { fresh, background } = this.#lanes;
    const yielding = performance.now() < this.#yieldUntil;
    if (yielding && this.#backgroundRunning >= this.#options.concurrency * YIELDING_SHARE) return fresh.shift();
    const [first, second] = ++this.#turn % BACKGROUND_TURN === 0 ? [background, fresh] : [fresh, background];
    return first.shift() ?? second.shift();
  }

  async #run(key: string): Promise<void> {
    const { metrics, work } = this.#options;
    const started = performance.now();
    metrics.queueTime.observe(this.#labels, (started - (this.#queued.get(key)?.since ?? started)) / 1000);
    metrics.queueDepth.dec(this.#labels);
    const inBackground = this.#queued.get(key)?.priority === 'background';
    if (inBackground) this.#backgroundRunning++;
    else this.#yieldUntil = started + YIELD_MS;
    this.#queued.delete(key);
    this.#active.set(key, undefined);
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);

    const next = await work(key).catch((): Next => ({ retry: true }));

    metrics.workTime.observe(this.#labels, (performance.now() - started) / 1000);
    if (inBackground) this.#backgroundRunning--;
    const again = this.#active.get(key);
    this.#active.delete(key);
    if (this.#drained) {
      if (this.#active.size === 0) this.#drained.resolve();
      return;
    }
    this.#scheduleNext(key, next);
    if (again) this.add(key, again);
    this.#scheduleDispatch();
  }

  #scheduleNext(key: string, { retry, afterMs = Infinity }: Next): void {
    const failures = this.#failures.get(key) ?? 0;
    if (retry) {
      this.#failures.set(key, failures + 1);
      this.#options.metrics.queueRetries.inc(this.#labels);
    } else {
      this.#failures.delete(key);
    }
    const delayMs = Math.min(afterMs, retry ? backoffMs(failures, FIRST_RETRY_MS, LAST_RETRY_MS) : Infinity);
    if (delayMs === Infinity) return;
    const timer = setTimeout(() => this.add(key, 'background'), Math.min(Math.max(0, delayMs), LONGEST_TIMER_MS));
    this.#timers.set(key, timer);
  }
}
