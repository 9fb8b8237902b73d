import { isDeepStrictEqual } from 'node:util';
import type { Kind, KubeObject } from '@keelson/api';
import * as ip from '@keelson/ip';
import { waiting, type Context, type Done, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';

/** How Kube-OVN reports most mistakes: in its own log, and nowhere on the object. */
export const silence: Step<never> = TE.left(waiting('Silent', 'the object is left as it is'));

export const silentUnless = (holds: unknown): Step<void> => (holds ? TE.right(undefined) : silence);

export const heldWhile = (holders: readonly unknown[]): Step<void> => silentUnless(holders.length === 0);

/** Stores `spec` with a full update, which takes over every field that it changes. Goes on once the two agree. */
export function rewriting<T extends KubeObject & { readonly spec: object }>(
  ctx: Context<T>,
  kind: Kind<T>,
  object: T,
  spec: T['spec'],
  rest: () => Step<Done | void>,
): Step<Done | void> {
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(spec)), JSON.parse(JSON.stringify(object.spec)))) return rest();
  return pipe(
    ctx.call((client) => client.replace(kind, { ...object, spec })),
    TE.as({ afterMs: 0 }),
  );
}

/** Go's parsers take no stray spaces, which ours forgive. */
export function strictly<A>(parse: (text: string) => ip.Parsed<A>, text: string | undefined): A | undefined {
  const parsed = parse(text ?? '');
  return E.isRight(parsed) && !/\s/.test(text ?? '') ? parsed.right : undefined;
}

export const cidrsOf = (text: string | undefined): ip.DualStack<ip.Cidr> | undefined =>
  strictly((whole) => ip.parseDualStack(whole, ip.parseCidr), text);

export const isPort = (port: string | number | undefined): boolean =>
  /^[1-9]\d*$/.test(String(port)) && Number(port) < 65536;
