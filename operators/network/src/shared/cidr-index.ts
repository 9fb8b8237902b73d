import type { KubeObject } from '@keelson/api';
import * as ip from '@keelson/ip';
import { allOf, index, type Reader, type Source, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';

/** The networks of a `cidrBlock`; none if it cannot be read. */
export function cidrsIn(cidrBlock: string | undefined): readonly ip.Cidr[] {
  return E.getOrElseW(() => [])(ip.parseList(cidrBlock ?? '', ip.parseCidr));
}

/** The whole-byte networks around a CIDR, widest first: 10.1.0.0/20 gives /0, 10/8 and 10.1/16. */
function cellsAround({ family, first, prefixLength }: ip.Cidr): string[] {
  return Array.from({ length: Math.floor(prefixLength / 8) + 1 }, (_, bytes) => {
    const leading = first >> BigInt(ip.BITS[family] - bytes * 8);
    return `${family} ${bytes} ${leading.toString(16)}`;
  });
}

export type OverlapSearch<T> = (reader: Reader, scope: string, cidrs: readonly ip.Cidr[]) => Step<T[]>;

/** Finds the objects of one scope whose networks overlap the given ones, without reading or being woken by the rest. */
export function overlapSearch<T extends KubeObject & { readonly spec: { readonly cidrBlock?: string } }>(
  source: Source<T>,
  scopeOf: (object: T) => string | undefined,
): OverlapSearch<T> {
  const cells = index(source, (object) => {
    const scope = scopeOf(object);
    if (scope === undefined) return [];
    return cidrsIn(object.spec.cidrBlock)
      .map(cellsAround)
      .flatMap((around) => [`${scope} at ${around.at(-1)}`, ...around.map((cell) => `${scope} within ${cell}`)]);
  });
  return (reader, scope, cidrs) => {
    const keys = cidrs
      .map(cellsAround)
      .flatMap((around) => [`${scope} within ${around.pop()}`, ...around.map((cell) => `${scope} at ${cell}`)]);
    const overlaps = (object: T): boolean =>
      cidrsIn(object.spec.cidrBlock).some((theirs) => cidrs.some((wanted) => ip.overlaps(theirs, wanted)));
    return pipe(
      allOf(keys.map((key) => reader.lookup(cells, key))),
      TE.map((found) => [...new Set(found.flat())].filter(overlaps)),
    );
  };
}
