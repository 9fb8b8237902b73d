import { exampleFiles } from '@keelson/testing';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseDocuments } from '../src/validate/documents.ts';
import { examine } from '../src/validate/findings.ts';
import { decodeText } from '../src/validate/sources.ts';

const examples = exampleFiles();
const valuesOf = (text) => parseDocuments(text).map(({ value }) => value);

const SAVED = {
  'a byte order mark and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'stray spaces': (text) => Buffer.from(text.replaceAll('\n', '  \n').replaceAll(/^( *\w+): /gm, '$1 :  ')),
  'capitals in booleans, and no last line end': (text) => Buffer.from(text.replaceAll(/: true$/gm, ': True').trimEnd()),
};

test.each(Object.entries(SAVED))('every example reads the same with %s', (_, save) => {
  for (const { text, objects } of examples) expect(valuesOf(decodeText(save(text)).right)).toEqual(objects);
});

test('a stream of JSON objects is split between them, whatever their strings hold', async () => {
  const text = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', '\n', '---', ': ', '#') });
  const objects = fc.array(fc.record({ a: text, b: fc.record({ c: text }) }), { minLength: 1, maxLength: 4 });
  const property = fc.property(objects, fc.constantFrom('', '\n'), fc.nat(2), (given, gap, indent) => {
    expect(valuesOf(given.map((each) => JSON.stringify(each, undefined, indent)).join(gap))).toEqual(given);
  });
  await fc.assert(property, { seed: 9, numRuns: 100 });
});

/** The paths of the strings in a value. */
const stringsIn = (value, path) =>
  typeof value === 'string'
    ? [path]
    : Object.entries(value ?? {}).flatMap(([key, inner]) => stringsIn(inner, [...path, key]));

// This reaches each kind's own readers of addresses, ports, keys, URLs and schedules.
test('whatever is typed into a field of an example, the checks end, and each message is one line of bounded length', async () => {
  const fields = examples.flatMap(({ objects }) =>
    objects.flatMap((object) => stringsIn(object.spec, ['spec']).map((path) => ({ object, path }))),
  );
  const typed = fc.constantFrom(
    '',
    ' ',
    ',',
    '/',
    ':',
    '..',
    '-',
    '0',
    '::',
    '99999',
    'A',
    '\n',
    '%',
    'x'.repeat(9000),
  );
  const property = fc.property(fc.constantFrom(...fields), fc.nat(20), fc.nat(3), typed, (field, at, cut, text) => {
    const object = structuredClone(field.object);
    const [parent, key] = [field.path.slice(0, -1).reduce((value, step) => value[step], object), field.path.at(-1)];
    parent[key] = parent[key].slice(0, at) + text + parent[key].slice(at + cut);
    for (const { message } of examine('f', JSON.stringify(object)).problems) expect(message).toMatch(/^.{1,1000}$/);
  });
  await fc.assert(property, { seed: 9, numRuns: 600 });
});
