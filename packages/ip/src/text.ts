import * as E from 'fp-ts/lib/Either.js';

/** A value, or a sentence that gives the cause and the fix. The caller adds the field's name. */
export type Parsed<A> = E.Either<string, A>;

/** The longest legal input, a range of two IPv6 addresses with embedded IPv4, has 92 characters. */
const MAX_LENGTH = 128;
const QUOTED_LENGTH = 60;

/** Users' text as it may appear in a message: on one line, and short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}

/** Runs a parser on trimmed text and puts its complaint in a sentence that shows the input. */
export function parseAs<A>(noun: string, text: string, parse: (trimmed: string) => Parsed<A>): Parsed<A> {
  const trimmed = text.trim();
  const parsed = trimmed.length > MAX_LENGTH ? E.left(`it is over ${MAX_LENGTH} characters long`) : parse(trimmed);
  return E.mapLeft((cause: string) => `${quote(text)} is not ${noun}: ${cause}`)(parsed);
}

/** For constants in code and tests, where bad text is a bug. */
export function orThrow<A>(parsed: Parsed<A>): A {
  if (E.isLeft(parsed)) throw new Error(parsed.left);
  return parsed.right;
}
