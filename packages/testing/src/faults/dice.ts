import { createHash } from 'node:crypto';

/** A whole number below `sides`. It depends on the seed and the question alone, so the order of asking does not matter. */
export function roll(seed: number, question: string, sides: number): number {
  return createHash('sha256').update(`${seed} ${question}`).digest().readUInt32BE() % sides;
}
