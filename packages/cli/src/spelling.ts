import { distance } from 'fastest-levenshtein';

const simplified = (word: string): string =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[-_\s\u200b]/g, '');
const sortedLetters = (word: string): string => word.split('').sort().join('');

/** The name that was most likely meant, if any is near: mistyped, in another case, or cut short. */
export function closest(given: string, names: readonly string[], maxEdits?: number): string | undefined {
  const typed = simplified(given);
  const allowed = maxEdits ?? Math.max(1, Math.floor(typed.length / 3));
  const cost = (name: string): number => {
    const wanted = simplified(name);
    if (Math.abs(wanted.length - typed.length) > 32) return Infinity;
    const edits = distance(typed, wanted);
    // Two letters in each other's place are one slip.
    if (edits === 2 && sortedLetters(typed) === sortedLetters(wanted)) return 1;
    if (edits <= allowed) return edits;
    const partial =
      Math.min(typed.length, wanted.length) >= 3 && (wanted.startsWith(typed) || typed.startsWith(wanted));
    return partial && maxEdits === undefined ? allowed + edits : Infinity;
  };
  return names
    .map((name) => ({ name, cost: cost(name) }))
    .filter((match) => match.cost < Infinity)
    .sort((left, right) => left.cost - right.cost)[0]?.name;
}

/** The end of an error message; empty when no name is near. */
export function didYouMean(given: string, names: readonly string[]): string {
  const meant = closest(given, names);
  return meant === undefined ? '' : `; did you mean ${meant}?`;
}
