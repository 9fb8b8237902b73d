import { expect, test } from '@jest/globals';
import { ANNOTATION_PREFIX } from '@keelson/api/edge-router';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import { Annotations } from './annotations.ts';

const zone = fc.stringMatching(/^[a-c](\.[a-c])?$/);
const values = fc.dictionary(fc.oneof(zone, fc.constant('')), fc.string(), { noNullPrototype: true });

test("a router reads its own zone's annotation, shares only policy with other zones, and nothing untrusted", async () => {
  const property = fc.property(values, zone, (byZone, ours) => {
    const read = (key, trusted) => {
      const named = Object.entries(byZone).map(([of, text]) => [`${ANNOTATION_PREFIX}${of && `${of}.`}${key}`, text]);
      return new Annotations({ annotations: Object.fromEntries(named) }, ours, trusted).read(key, E.right);
    };
    const isZoned = Object.keys(byZone).some(Boolean);
    expect(read('peer-asn', true)).toEqual(E.right(byZone[ours] ?? byZone['']));
    expect(read('vlan-id', true)).toEqual(E.right(byZone[isZoned ? ours : '']));
    expect(read('vlan-id', false)).toEqual(E.right(undefined));
  });
  await fc.assert(property, { seed: 1 });
});
