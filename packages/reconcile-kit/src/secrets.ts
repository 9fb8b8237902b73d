import type { StringMap } from '@keelson/api';
import type { Secret } from '@keelson/api/core';

/** One value of a Secret as text; undefined when the Secret or the key is missing or empty. */
export function secretText(secret: Secret | undefined, key: string): string | undefined {
  const encoded = secret?.data?.[key];
  return encoded ? Buffer.from(encoded, 'base64').toString() : undefined;
}

/** A Secret's `data`. Unlike `stringData`, it reads back as written, so drift can be seen. */
export function secretData(values: StringMap): StringMap {
  return Object.fromEntries(Object.entries(values).map(([key, text]) => [key, Buffer.from(text).toString('base64')]));
}
