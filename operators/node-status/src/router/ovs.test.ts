import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseMarks } from './ovs.ts';

const name = fc.stringMatching(/^[a-z][\w.-]{0,14}$/);
const foreignId = fc.tuple(fc.constantFrom('iface-id', 'not-keelson-node-router', 'keelson-node-router2'), name);
const row = fc.record({
  port: name,
  mark: fc.option(name, { nil: undefined }),
  before: fc.array(foreignId, { maxLength: 2 }),
  after: fc.array(foreignId, { maxLength: 2 }),
  quoted: fc.boolean(),
});

test("our mark is found among any other external IDs, and nobody else's is taken for it", async () => {
  const property = fc.property(fc.uniqueArray(row, { selector: ({ port }) => port }), (rows) => {
    const lines = rows.map(({ port, mark, before, after, quoted }) => {
      const ids = [...before, ...(mark ? [['keelson-node-router', mark]] : []), ...after];
      const cell = ids.map((pair) => pair.join('=')).join(' ');
      return `${port},${quoted ? `"${cell}"` : cell}\n`;
    });
    expect(parseMarks(lines.join(''))).toEqual(new Map(rows.map(({ port, mark }) => [port, mark])));
  });
  await fc.assert(property, { seed: 1 });
});
