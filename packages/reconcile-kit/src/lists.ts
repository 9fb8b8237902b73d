import { compareText } from '@keelson/api';

/** `a, b, c and 4 more`, for messages that must stay short. */
export function listed(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** In a fixed order, so that the same findings give the same status. */
export function sortedBy<A>(items: Iterable<A>, keyOf: (item: A) => string): A[] {
  return Array.from(items, (item) => ({ item, key: keyOf(item) }))
    .sort((left, right) => compareText(left.key, right.key))
    .map(({ item }) => item);
}

/** For a field of a status, which is left out when it has nothing to say. */
export function unlessEmpty<A>(items: readonly A[]): readonly A[] | undefined {
  return items.length > 0 ? items : undefined;
}
