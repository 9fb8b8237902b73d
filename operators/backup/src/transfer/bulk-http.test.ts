import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseHead } from './bulk-http.ts';

const field = fc.tuple(fc.stringMatching(/^[A-Za-z][A-Za-z-]{0,15}$/), fc.stringMatching(/^[!-~]([ -~]{0,30}[!-~])?$/));
const fields = fc.uniqueArray(field, { selector: ([name]) => name.toLowerCase() });

test('a head is read whatever follows it, and never from a part of it', async () => {
  const property = fc.property(
    fc.integer({ min: 100, max: 599 }),
    fields,
    fc.uint8Array(),
    fc.nat(),
    (status, sent, body, cut) => {
      const head = Buffer.from(
        [`HTTP/1.1 ${status} Text`, ...sent.map((pair) => pair.join(':  ')), '', ''].join('\r\n'),
      );
      expect(parseHead(Buffer.concat([head, body]))).toEqual({
        status,
        headers: new Map(sent.map(([name, value]) => [name.toLowerCase(), value])),
        length: head.length,
      });
      expect(parseHead(head.subarray(0, cut % head.length))).toBeUndefined();
    },
  );
  await fc.assert(property, { seed: 1 });
});
