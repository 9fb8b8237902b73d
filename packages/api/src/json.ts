import * as E from 'fp-ts/lib/Either.js';
import type { AnySchema } from './schema/schema.ts';

/** The complaint never repeats the text, which may hold a secret. */
export function parseJson(text: string): E.Either<string, unknown> {
  return E.tryCatch(
    (): unknown => JSON.parse(text),
    () => 'it is not JSON',
  );
}

/** Undefined for text that is missing, or is not JSON of this shape. */
export function decodeJson<A>(schema: AnySchema<A>, text: string | undefined): A | undefined {
  const decoded = E.flatMap(parseJson(text ?? ''), (value) => schema.decode(value));
  return E.isRight(decoded) ? decoded.right : undefined;
}
