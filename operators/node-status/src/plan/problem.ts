import type { FailedResource } from '@keelson/api/node-status';
import type { Parsed } from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import type { Resource } from '../shared/resource.ts';

export interface Problem extends Pick<FailedResource, 'reason' | 'message'> {
  /** In a conflict, the UID of the resource that won. */
  readonly lostTo?: string;
}

/** A problem, and the resource that has it. None has it when FRR as a whole is at fault. */
export interface Fault extends Problem {
  readonly resource: Resource | undefined;
}

export type Checked<A> = E.Either<Problem, A>;

export const refuse = (message: string): Checked<never> => E.left({ reason: 'ValidationFailed', message });

export const field = <A>(path: string, parsed: Parsed<A>): Checked<A> =>
  E.isLeft(parsed) ? refuse(`${path}: ${parsed.left}`) : parsed;

export function eachOf<A, B>(
  path: string,
  items: readonly A[],
  check: (item: A, path: string) => Checked<B>,
): Checked<readonly B[]> {
  return E.traverseReadonlyArrayWithIndex((at, item: A) => check(item, `${path}[${at}]`))(items);
}

export const ifGiven = <A, B>(value: A | undefined, check: (value: A) => Checked<B>): Checked<B | undefined> =>
  value === undefined ? E.right(undefined) : check(value);

export function withoutRepeats(path: string, values: readonly string[]): Checked<void> {
  const repeat = values.findIndex((value, at) => values.indexOf(value) < at);
  return repeat < 0 ? E.right(undefined) : refuse(`${path}[${repeat}]: ${values[repeat]} is listed twice; remove one`);
}
