import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterAll, expect, test } from '@jest/globals';
import { orThrow, parseCidr } from '@keelson/ip';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import * as router from './index.ts';

const folder = mkdtempSync(join(tmpdir(), 'keelson-templates-'));
writeFileSync(join(folder, 'line.njk'), '{% for item in items %}\nuse {{ item.value }}\n{% endfor %}\n');
const render = (value) => router.templatesIn(folder)('line.njk', { items: [{ value }] });
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  [router.parseInterfaceName, ' bond0.10 ', 'bond0.10'],
  [router.parseVrfName, 'fifteen-letters', 'fifteen-letters'],
  [router.parseAsn, ' 4294967295', 4294967295],
  [router.parseVni, 16777215, 16777215],
  [router.parseRouteTarget, '65535:4294967295', '65535:4294967295'],
  [router.parseRouteTarget, '65536:0100', '65536:100'],
  [router.parseRouteDistinguisher, '10.0.0.1:65535', '10.0.0.1:65535'],
])('case %#: a good value is read as FRR will print it', (parse, text, value) => {
  expect(parse(text)).toEqual(E.right(value));
});

test.each([
  [router.parseVrfName, 'sixteen-letters!', /too long; it has 16/],
  [router.parseVrfName, 'a.b', /only letters/],
  [router.parseVrfName, 'default', /reserves/],
  [router.parseInterfaceName, '-force', /start with a letter/],
  [router.parseAsn, 0, /from 1 to/],
  [router.parseAsn, '1e3', /whole number/],
  [router.parseVni, 16777216, /16777215/],
  [router.parseRouteTarget, '65536:65536', /at most 65535/],
  [router.parseRouteTarget, '10.0.0.1:65536', /at most 65535/],
  [router.parseRouteTarget, '999.1.1.1:1', /999 is too big/],
  [router.parseRouteDistinguisher, 'banana', /ASN:number/],
])('case %#: a bad value is refused with its cause', (parse, text, cause) => {
  expect(parse(text)).toEqual(E.left(expect.stringMatching(cause)));
});

test('whatever a parser accepts renders as one word on one line', async () => {
  const { parseInterfaceName, parseVrfName, parseAsn, parseVni, parseRouteTarget, Password } = router;
  const parsers = [
    parseInterfaceName,
    parseVrfName,
    parseAsn,
    parseVni,
    parseRouteTarget,
    (text) => Password.parse(text),
  ];
  const text = fc.string({
    unit: fc.constantFrom('a', '1', '1:1', ' ', '\n', '\r', ';', '"', 'exit', '{{'),
    maxLength: 4,
  });
  await fc.assert(
    fc.property(text, (candidate) => {
      const accepted = parsers.map((parse) => parse(candidate)).filter(E.isRight);
      for (const { right } of accepted) expect(render(right)).toMatch(/^use \S+\n$/);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test.each(['two words', 'a\nexit', 'a;b', '', undefined, null, 1.5, new Date(0)])(
  'a template will not print %j',
  (value) => {
    expect(() => render(value)).toThrow(/template value|undefined value/);
  },
);

test('a template prints addresses and passwords as they are', () => {
  expect(render(orThrow(parseCidr('FD00::1/64')))).toBe('use fd00::/64\n');
  expect(render(orThrow(router.Password.parse('p&<s>{{x}}\n')))).toBe('use p&<s>{{x}}\n');
});

test('a password shows nowhere else', () => {
  const password = orThrow(router.Password.parse('hunter2'));
  const refusal = router.Password.parse('hunter2 hunter2');
  expect(E.isLeft(refusal)).toBe(true);
  expect([String(password), JSON.stringify({ password, refusal }), inspect(password)].join()).not.toContain('hunter2');
});
