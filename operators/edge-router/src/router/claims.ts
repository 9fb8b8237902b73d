export interface Claim {
  readonly claimant: string;
  /** Each in words that a message can use, such as `VNI 100`. */
  readonly wants: readonly string[];
  readonly had: readonly string[];
}

/**
 * Settles who gets what only one may have. Whoever had a thing and still wants it keeps it, so a newcomer never breaks
 * what runs. Gives the losers, each with the thing that it cannot have.
 */
export function settle(claims: readonly Claim[], takenElsewhere: readonly string[] = []): Map<string, string> {
  const holders = new Map<string, string | undefined>(takenElsewhere.map((thing) => [thing, undefined]));
  for (const { claimant, wants, had } of claims) {
    for (const thing of wants) if (had.includes(thing)) holders.set(thing, claimant);
  }
  const losers = new Map<string, string>();
  for (const { claimant, wants } of claims) {
    const contested = wants.find((thing) => holders.has(thing) && holders.get(thing) !== claimant);
    if (contested === undefined) for (const thing of wants) holders.set(thing, claimant);
    else losers.set(claimant, contested);
  }
  return losers;
}
