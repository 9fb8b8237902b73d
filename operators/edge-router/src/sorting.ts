import type { LearnedRoute } from '@keelson/api/edge-router';

const compareText = (left: string, right: string): number => (left < right ? -1 : Number(left > right));

/** By code unit, so that every program and every locale gives the same order. */
export function sortedBy<A>(items: Iterable<A>, keyOf: (item: A) => string): A[] {
  return Array.from(items, (item) => ({ item, key: keyOf(item) }))
    .sort((left, right) => compareText(left.key, right.key))
    .map(({ item }) => item);
}

export const routeKey = ({ vpc, cidr, nextHopIP }: LearnedRoute): string => [vpc, cidr, nextHopIP].join(' ');
