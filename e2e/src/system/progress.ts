export const say = (text: string): void => void process.stderr.write(`${text}\n`);

export const messageOf = (error: unknown): string =>
  typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);

/** Announces slow work before it starts, and its duration afterwards. */
export const timed = async <A>(doing: string, work: () => Promise<A>): Promise<A> => {
  const started = Date.now();
  say(`  ${doing} ...`);
  const result = await work();
  say(`  ${doing}: ${Math.round((Date.now() - started) / 1000)} s`);
  return result;
};
