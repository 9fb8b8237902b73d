import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { isRecord } from '@keelson/api';

/** Also for errors from another realm, which fail `instanceof Error`. */
export function messageOf(error: unknown): string {
  if (!isRecord(error)) return String(error);
  const text = [error['message'], error['code']].find((part) => typeof part === 'string' && part !== '');
  return typeof text === 'string' ? text : 'unknown error';
}

/** Ends early, without an error, when the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => undefined);
}

/** Doubles with each failure. The jitter keeps objects that failed together from retrying together. */
export function backoffMs(failures: number, firstMs: number, limitMs: number): number {
  return Math.min(limitMs, firstMs * 2 ** failures) * (0.8 + 0.2 * Math.random());
}

/** Hex digits of the SHA-256 of a text, or of a value's JSON. */
export function digest(value: unknown, length = 16): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** Drops the oldest entries of a memo that would otherwise grow without bound. */
export function trimOldest<K>(memo: Map<K, unknown> | Set<K>, size: number): void {
  for (const key of memo.keys()) {
    if (memo.size <= size) return;
    memo.delete(key);
  }
}
