import { ownerOf, type Kind, type KubeObject } from '@keelson/api';
import {
  allOf,
  ifNotInstalled,
  untilNone,
  waiting,
  type Children,
  type Index,
  type Reader,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';

/** A Kube-OVN object by the name that its tenant knows. */
export function describe(child: KubeObject): string {
  const owner = ownerOf(child);
  return owner ? `${owner.kind.split('.')[0]} ${owner.name}` : `Kube-OVN ${child.kind} ${child.metadata.name}`;
}

/** A lookup among a kind that not every cluster serves. */
export function find<T extends KubeObject>(reader: Reader, index: Index<T>, value: string): Step<readonly T[]> {
  return pipe(reader.lookup(index, value), ifNotInstalled([]));
}

/** Where Kube-OVN is not installed there are no children, and nothing to hold up a deletion. */
export function existing<T extends KubeObject>(children: Children, kind: Kind<T>): Step<readonly T[]> {
  return pipe(children.list(kind), ifNotInstalled([]));
}

export const WAITING_FOR_DEPENDENTS = 'WaitingForDependents';

/** Kube-OVN's names are global, so one must not become free while anything still refers to it. */
export function untilUnused(
  reader: Reader,
  children: readonly KubeObject[],
  referrers: readonly Index[],
): Step<unknown> {
  return pipe(
    allOf(children.flatMap(({ metadata }) => referrers.map((index) => find(reader, index, metadata.name)))),
    TE.map((found) => [...new Set(found.flat().map(describe))]),
    TE.flatMap((users) =>
      untilNone(users, (shown) => waiting(WAITING_FOR_DEPENDENTS, `waiting for ${shown} to let go of it`)),
    ),
  );
}
