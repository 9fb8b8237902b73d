import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure, Step } from './failure.ts';
import { listed } from './lists.ts';

export const nothingToDo: Step<undefined> = TE.right(undefined);

export const unless = (holds: unknown, failure: Failure): Step<undefined> => (holds ? nothingToDo : TE.left(failure));

export const failWith = (failure: Failure | undefined): Step<undefined> => (failure ? TE.left(failure) : nothingToDo);

/** Fails while anything is left. `failure` gets the names as one short text. */
export function untilNone(names: readonly string[], failure: (shown: string) => Failure): Step<undefined> {
  return names.length === 0 ? nothingToDo : TE.left(failure(listed(names)));
}
