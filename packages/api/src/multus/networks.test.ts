import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import { parseNetworks } from './index.ts';

const seeded = { seed: 9, numRuns: 300 };
const name = fc.stringMatching(/^[a-z][-a-z0-9.]{0,8}$/);
const selection = fc.record({ name, namespace: name, interface: name }, { requiredKeys: ['name'] });

test('both forms of the annotation name the same networks, whatever the spacing', async () => {
  const property = fc.property(fc.array(selection), fc.constantFrom('', ' ', '\r\n'), (networks, gap) => {
    const short = networks.map((each) =>
      [
        gap,
        each.namespace && `${each.namespace}${gap}/`,
        each.name,
        each.interface && `@${gap}${each.interface}`,
        gap,
      ].join(''),
    );
    const expected = E.right(networks.map((each) => ({ namespace: 'home', ...each })));
    expect(parseNetworks(short.join(), 'home')).toEqual(expected);
    expect(parseNetworks(gap + JSON.stringify(networks), 'home')).toEqual(expected);
  });
  await fc.assert(property, seeded);
});

test('a namespace never hides in the name of a short form', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '/', '@', ',', ' ', '\n'), maxLength: 8 });
  const property = fc.property(text, (given) => {
    for (const network of E.getOrElse(() => [])(parseNetworks(given, 'home')))
      expect(`${network.namespace}/${network.name}`).toMatch(/^\w+\/\w+$/);
  });
  await fc.assert(property, seeded);
});
