import { isDeepStrictEqual } from 'node:util';
import { condition, isRecord, MAX_CONDITION_MESSAGE, timestamp, type Condition, type KubeObject } from '@keelson/api';
import * as E from 'fp-ts/lib/Either.js';

/** Each field given replaces the stored one whole; `undefined` clears it. */
export type StatusPatch<T> = T extends { readonly status?: infer S }
  ? Partial<Omit<NonNullable<S>, 'conditions'>>
  : object;

export interface Explanation {
  readonly reason: string;
  readonly message: string;
}

type Json = Readonly<Record<string, unknown>>;

function statusOf(object: KubeObject): Json {
  return 'status' in object && isRecord(object.status) ? object.status : {};
}

export function conditionsOf(object: KubeObject): readonly Condition[] {
  const { conditions } = statusOf(object);
  if (!Array.isArray(conditions)) return [];
  return conditions
    .map((item) => condition.decode(item))
    .filter(E.isRight)
    .map(({ right }) => right);
}

/** The status that a pass is building. It starts as the stored one, so what the pass does not reach stays in force. */
export class StatusDraft {
  readonly #generation: number | undefined;
  #saved: Json;
  #fields: Json;
  #savedConditions: readonly Condition[];
  readonly #conditions: Map<string, Condition>;

  constructor(object: KubeObject) {
    this.#generation = object.metadata.generation;
    this.#saved = this.#fields = statusOf(object);
    this.#savedConditions = conditionsOf(object);
    this.#conditions = new Map(this.#savedConditions.map((item) => [item.type, item]));
  }

  set(fields: object): void {
    this.#fields = { ...this.#fields, ...fields };
  }

  condition(type: string): Condition | undefined {
    return this.#conditions.get(type);
  }

  setCondition(type: string, holds: boolean | 'Unknown', { reason, message }: Explanation): void {
    const status = holds === 'Unknown' ? holds : holds ? 'True' : 'False';
    const before = this.#savedConditions.find((item) => item.type === type);
    this.#conditions.set(type, {
      type,
      status,
      reason,
      message: message.slice(0, MAX_CONDITION_MESSAGE),
      lastTransitionTime: before?.status === status ? before.lastTransitionTime : timestamp(),
      ...(this.#generation !== undefined && { observedGeneration: this.#generation }),
    });
  }

  removeCondition(type: string): void {
    this.#conditions.delete(type);
  }

  /** A JSON merge patch from the stored status to this one; undefined when they are the same. */
  changes(): Json | undefined {
    const conditions = [...this.#conditions.values()];
    const next = isDeepStrictEqual(conditions, this.#savedConditions) ? this.#fields : { ...this.#fields, conditions };
    // The round trip drops undefined values, as storing does.
    return next === this.#saved ? undefined : mergePatch(this.#saved, JSON.parse(JSON.stringify(next)) as Json);
  }

  markSaved(object: KubeObject): void {
    this.#saved = this.#fields = statusOf(object);
    this.#savedConditions = conditionsOf(object);
  }
}

function mergePatch(from: Json, to: Json): Json | undefined {
  const changed = [...new Set([...Object.keys(from), ...Object.keys(to)])].flatMap((key): [string, unknown][] => {
    const [before, after] = [from[key], to[key]];
    if (isDeepStrictEqual(before, after)) return [];
    const change = isRecord(before) && isRecord(after) ? mergePatch(before, after) : (after ?? null);
    return change === undefined ? [] : [[key, change]];
  });
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}
