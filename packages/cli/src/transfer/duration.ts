import { InvalidArgumentError } from 'commander';

const UNIT_MS: Readonly<Record<string, number>> = { h: 3_600_000, m: 60_000, s: 1000 };

/** Gives milliseconds. */
export function parseDuration(text: string): number {
  if (!/^(0|(\d+[hms])+)$/.test(text)) throw new InvalidArgumentError('Write it like 90s, 15m or 1h30m.');
  return [...text.matchAll(/(\d+)(.)/g)].reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0),
    0,
  );
}
