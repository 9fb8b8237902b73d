import { randomBytes } from 'node:crypto';
import { timestamp, type KubeObject } from '@keelson/api';
import { Event } from '@keelson/api/core';
import { ignoring } from './client/api-error.ts';
import type { Client } from './client/client.ts';
import type { Logger } from './log.ts';
import { messageOf, trimOldest } from './util.ts';

export type EventType = 'Normal' | 'Warning';

interface Series {
  readonly name: string;
  readonly first: string;
  count: number;
  sentAt: number;
}

/** Repeats within this time raise the count of one Event. */
const MERGE_WINDOW_MS = 30 * 60_000;
/** The first few repeats are sent at once, and later ones at most this often. */
const REPEAT_INTERVAL_MS = 60_000;
const PROMPT_REPEATS = 3;
const MAX_SERIES = 4096;
const MAX_BACKLOG = 1000;
const MAX_MESSAGE = 1024;

/** Writes Events one at a time in the background. They are a courtesy: losing one never fails a pass. */
export class EventRecorder {
  readonly #client: Client;
  readonly #log: Logger;
  readonly #series = new Map<string, Series>();
  #tail: Promise<void> = Promise.resolve();
  #backlog = 0;

  constructor(client: Client, log: Logger) {
    this.#client = client;
    this.#log = log;
  }

  get backlog(): number {
    return this.#backlog;
  }

  record(object: KubeObject, type: EventType, reason: string, fullMessage: string): void {
    const { name, namespace, uid } = object.metadata;
    const message = fullMessage.slice(0, MAX_MESSAGE);
    const series = this.#count([uid, type, reason, message].join(' '), name);
    if (!series || this.#backlog >= MAX_BACKLOG) return;

    const latest = { count: series.count, lastTimestamp: timestamp() };
    const metadata = { name: series.name, namespace: namespace ?? 'default' };
    const event = Event.draft({
      metadata,
      involvedObject: { apiVersion: object.apiVersion, kind: object.kind, name, namespace, uid },
      type,
      reason,
      message,
      source: { component: this.#client.fieldManager },
      firstTimestamp: series.first,
      ...latest,
    });
    this.#send(async () => {
      const merged = latest.count > 1 && (await ignoring([404], this.#client.patch(Event, metadata, latest)));
      // A namespace that is being deleted takes no new Events.
      if (!merged) await this.#client.create(event);
    });
  }

  flush(): Promise<void> {
    return this.#tail;
  }

  /** Undefined when this repeat is only counted. */
  #count(key: string, objectName: string): Series | undefined {
    const now = performance.now();
    const known = this.#series.get(key);
    if (known && now - known.sentAt < MERGE_WINDOW_MS) {
      if (++known.count > PROMPT_REPEATS && now - known.sentAt < REPEAT_INTERVAL_MS) return undefined;
      known.sentAt = now;
      return known;
    }
    const name = `${objectName.slice(0, 200).replace(/[.-]+$/, '')}.${randomBytes(8).toString('hex')}`;
    const series = { name, first: timestamp(), count: 1, sentAt: now };
    trimOldest(this.#series.set(key, series), MAX_SERIES);
    return series;
  }

  #send(write: () => Promise<void>): void {
    this.#backlog++;
    this.#tail = this.#tail
      .then(write)
      .catch((error: unknown) => this.#log.debug({ error: messageOf(error) }, 'Event dropped'))
      .finally(() => this.#backlog--);
  }
}
