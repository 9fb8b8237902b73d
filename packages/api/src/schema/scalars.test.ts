import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import { parseQuantity, s } from '../index.ts';

const seeded = { seed: 9, numRuns: 500 };

test('a quantity has one value in every spelling', async () => {
  const property = fc.property(fc.nat(1_000_000), (count) => {
    for (const text of [`${count}k`, `+${count}e3`, `${count}000000m`, `${count / 1000}M`, `${count}000.0`])
      expect(parseQuantity(text)).toBe(count * 1000);
    expect(parseQuantity(`${count}Gi`)).toBe(parseQuantity(`${count * 1024}Mi`));
  });
  await fc.assert(property, seeded);
});

test('exactly what the schema takes for a quantity has a value', async () => {
  const pieces = fc.string({ unit: fc.constantFrom('1', '1', '.', 'e3', 'E', 'Ki', 'm', '-', ' '), maxLength: 4 });
  const property = fc.property(pieces, (text) => {
    expect(parseQuantity(text) !== undefined).toBe(E.isRight(s.quantity().decode(text)));
  });
  await fc.assert(property, seeded);
});

test('a time is taken only in a form that the API server would store', async () => {
  const dates = fc.date({ min: new Date(0), max: new Date('2100-01-01Z'), noInvalidDate: true });
  const property = fc.property(dates, (date) => {
    const text = date.toISOString();
    for (const good of [text, text.replace(/\.\d+/, ''), text.replace('Z', '+05:30')])
      expect(s.time().decode(good)).toEqual(E.right(good));
    for (const bad of [text.replace('T', ' '), text.slice(0, -1), text.replace('Z', '+0100'), date.toUTCString()])
      expect(E.isLeft(s.time().decode(bad))).toBe(true);
  });
  await fc.assert(property, { ...seeded, numRuns: 50 });
});

test.each([
  ['Web', 'write it in lower case'],
  [' web\n', 'remove the spaces around it'],
])('the name %j is refused with its fix', (name, fix) => {
  expect(s.objectName().decode(name)).toEqual(E.left([{ field: '', message: expect.stringContaining(fix) }]));
});
