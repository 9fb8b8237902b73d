/** A set that mostly has one member. It is then that member itself, which spares a hash table for each cached object. */
export type Few<T> = T | Set<T> | undefined;

export function membersOf<T>(few: Few<T>): Iterable<T> {
  if (few instanceof Set) return few;
  return few === undefined ? [] : [few];
}

export function adding<T>(few: Few<T>, member: T): T | Set<T> {
  if (few instanceof Set) return few.add(member);
  return few === undefined || few === member ? member : new Set([few, member]);
}

/** Undefined once no member is left. */
export function without<T>(few: Few<T>, member: T): Few<T> {
  if (!(few instanceof Set)) return few === member ? undefined : few;
  few.delete(member);
  return few.size > 0 ? few : undefined;
}
