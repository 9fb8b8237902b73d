import type { AnySchema, TypeOf } from '@keelson/api';
import * as E from 'fp-ts/lib/Either.js';
import * as J from 'fp-ts/lib/Json.js';

/** What a script wrote, or undefined if that is missing or anything else. */
export function decodeJson<S extends AnySchema>(schema: S, text: string | undefined): TypeOf<S> | undefined {
  const decoded = E.flatMap(J.parse(text ?? ''), (value) => schema.decode(value));
  return E.isRight(decoded) ? (decoded.right as TypeOf<S>) : undefined;
}
