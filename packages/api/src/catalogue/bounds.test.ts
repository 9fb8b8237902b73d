import { expect, test } from '@jest/globals';
import * as E from 'fp-ts/lib/Either.js';
import type { JsonSchema } from '../schema/json-schema.ts';
import * as s from '../schema/index.ts';
import { OUR_KINDS } from './index.ts';

function unbounded(schema: JsonSchema, path: string): string[] {
  const isText = (schema.type === 'string' && !schema.enum) || schema['x-kubernetes-int-or-string'];
  const isOpen =
    (isText && schema.maxLength === undefined) ||
    (schema.items && schema.maxItems === undefined) ||
    (schema.additionalProperties && schema.maxProperties === undefined) ||
    schema['x-kubernetes-preserve-unknown-fields'];
  const isRefused = (name) => schema['x-kubernetes-validations']?.some(({ rule }) => rule === `!has(self.${name})`);
  const inner = Object.entries({ ...schema.properties, '[]': schema.items, '*': schema.additionalProperties });
  return [
    ...(isOpen ? [path] : []),
    ...inner.flatMap(([name, each]) => (each && !isRefused(name) ? unbounded(each, `${path}.${name}`) : [])),
  ];
}

test('every list, map and string in every spec has a bound', () => {
  const specs = OUR_KINDS.map(({ kind, definition }) => [kind, definition.schema.properties.spec]);
  expect(specs.flatMap(([kind, spec]) => unbounded(spec, kind))).toEqual([]);

  const careless = s.object({ list: s.array(s.string()), map: s.map(s.intOrString()), rest: s.opaque() });
  expect(unbounded(careless.json, '')).toEqual(['.list', '.list.[]', '.map', '.map.*', '.rest']);
});

test('a list or a map past its bound is refused without a look at its entries', () => {
  const refusal = E.left([{ field: '', message: 'may have at most 2 entries, and has 3' }]);
  expect(s.array(s.boolean(), { maxItems: 2 }).decode([1, 2, 3])).toEqual(refusal);
  expect(s.map(s.boolean(), { maxProperties: 2 }).decode({ a: 1, b: 2, c: 3 })).toEqual(refusal);
});
