import type { FieldError } from '@keelson/api';
import { PriorityClass } from '@keelson/api/core';
import { may, type Admission, type Client } from '@keelson/reconcile-kit';
import type { Owner } from './labels.ts';

export const mayReadPriorityClasses = may(['get'], PriorityClass);

/** Only names that the request introduces: a class that was deleted since must not block other edits. */
export async function missingPriorityClasses<T extends Owner>(
  client: Client,
  { object, previous }: Admission<T>,
  namesByField: (object: T) => Readonly<Record<string, string | undefined>>,
): Promise<FieldError[]> {
  // The classes that count are then those of a cluster that admission should not wait for.
  if (object.spec.targetClusterRef) return [];
  const before = previous ? namesByField(previous) : {};
  const findings = Object.entries(namesByField(object)).map(async ([field, name]) => {
    if (!name || name === before[field] || (await client.get(PriorityClass, { name }))) return [];
    return [{ field, message: `Not found: PriorityClass ${JSON.stringify(name)}; create it first, or name another` }];
  });
  return (await Promise.all(findings)).flat();
}
