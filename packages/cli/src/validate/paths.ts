import { isRecord, type JsonSchema } from '@keelson/api';

export type Path = readonly string[];

/** Reads a field as codecs and checks write it: `spec.rules[0].verbs`, `metadata.labels[example.com/tier]`. */
export function parsePath(field: string): Path {
  return [...field.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([plain, bracketed]) => bracketed ?? plain);
}

export function childField(parent: string, name: string): string {
  return parent === '' ? name : `${parent}.${name}`;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>((value, step) => {
    if (Array.isArray(value)) return value[Number(step)] as unknown;
    return isRecord(value) ? value[step] : undefined;
  }, root);
}

export interface Place {
  readonly field: string;
  readonly schema: JsonSchema;
  readonly value: unknown;
}

/** A value and all that it holds, each with the schema that describes it. */
export function* placesIn(place: Place): Generator<Place> {
  const { field, schema, value } = place;
  if (value === undefined || value === null) return;
  yield place;
  const each = Array.isArray(value) ? schema.items : isRecord(value) ? schema.additionalProperties : undefined;
  if (each) {
    for (const [key, item] of Object.entries<unknown>({ ...value }))
      yield* placesIn({ field: `${field}[${key}]`, schema: each, value: item });
  } else if (isRecord(value)) {
    for (const [name, property] of Object.entries(schema.properties ?? {}))
      yield* placesIn({ field: childField(field, name), schema: property, value: value[name] });
  }
}
