/** Hands out the lowest numbers from `first` on that are not taken, such as those of routing tables. */
export function freeNumbers(first: number, taken: Iterable<number | undefined>): () => number {
  const used = new Set(taken);
  let next = first;
  return () => {
    while (used.has(next)) next++;
    return next++;
  };
}
