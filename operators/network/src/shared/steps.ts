import type { Checked } from '@keelson/api/network';
import { invalidSpec, isStale, nothingToDo, type Failure, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';

/** Runs a step only if there is something to run it on. */
export const given = <A, B>(value: A | undefined, step: (value: A) => Step<B>): Step<B | undefined> =>
  value ? step(value) : nothingToDo;

export const checked = <A>(parsed: Checked<A>): Step<A> => TE.fromEither(E.mapLeft(invalidSpec)(parsed));

/** One part of a plan, or the reason why the plan must go on without it. */
export interface Part<A> {
  readonly value?: A;
  readonly failure?: Failure;
}

/** Lets a pass go on without one part. A failed request still ends it: no plan is made from half a picture. */
export function contained<A>(step: Step<A>): Step<Part<A>> {
  return pipe(
    step,
    TE.map((value): Part<A> => ({ value })),
    TE.orElse((failure) => (failure.type === 'Retry' || isStale(failure) ? TE.left(failure) : TE.right({ failure }))),
  );
}

export const valuesOf = <A>(parts: readonly Part<A>[]): NonNullable<A>[] =>
  parts.map(({ value }) => value).filter((value) => value !== undefined && value !== null);

/** The failure to report for several parts: a mistake before a wait. */
export function gravest(failures: readonly (Failure | undefined)[]): Failure | undefined {
  return failures.find((failure) => failure && failure.type !== 'Waiting') ?? failures.find(Boolean);
}
