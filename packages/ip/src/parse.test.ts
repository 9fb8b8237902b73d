import { isIP } from 'node:net';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import * as ip from './index.ts';

const seeded = { seed: 20260101, numRuns: 500 };
const outcome = (parsed) => (E.isLeft(parsed) ? parsed.left : String(parsed.right));
const dualCidrs = (text) => E.map(ip.formatDualStack)(ip.parseDualStack(text, ip.parseCidr));

test.each([
  [ip.parseAddress, ' 10.0.0.1\n', '10.0.0.1'],
  [ip.parseAddress, 'FD00:0000:0:0::00AB', 'fd00::ab'],
  [ip.parseAddress, '1:0:0:2:0:0:0:3', '1:0:0:2::3'],
  [ip.parseAddress, '1:2:3:4:5:6:7::', '1:2:3:4:5:6:7:0'],
  [ip.parseAddress, '64:ff9b::192.0.2.1', '64:ff9b::c000:201'],
  [ip.parseAddress, '::1.2.3.4', '::102:304'],
  [ip.parseCidr, '10.0.0.77 / 24 ', '10.0.0.0/24'],
  [ip.parseCidr, 'FD00::5/64', 'fd00::/64'],
  [ip.parseCidr, '9.9.9.9/0', '0.0.0.0/0'],
  [ip.parseCidrOrAddress, 'fd00::1', 'fd00::1/128'],
  [ip.parseInterfaceAddress, '10.0.0.77/24', '10.0.0.77/24'],
  [ip.parseRange, '10.0.0.1 .. 10.0.0.9', '10.0.0.1..10.0.0.9'],
  [ip.parseRange, '10.0.0.1..10.0.0.1', '10.0.0.1'],
  [ip.parseSpan, '10.0.0.0/30', '10.0.0.0..10.0.0.3'],
  [dualCidrs, 'FD00::/64, 10.0.0.1/24', '10.0.0.0/24,fd00::/64'],
])('case %#: input as people type it is normalised', (parse, text, clean) => {
  expect(outcome(parse(text))).toBe(clean);
});

test.each([
  [ip.parseAddress, '010.0.0.1', /"010.0.0.1" is not an IP address: 010 has a leading zero/],
  [ip.parseAddress, '::ffff:010.0.0.1', /leading zero/],
  [ip.parseAddress, '10.1', /needs four numbers and has 2/],
  [ip.parseAddress, '167772161', /needs four numbers/],
  [ip.parseAddress, '0x0a.0.0.1', /decimal/],
  [ip.parseAddress, '10.0.0.256', /256 is too big/],
  [ip.parseAddress, '10.0.0.1\nexit', /"10.0.0.1\\nexit"/],
  [ip.parseAddress, '10.0.0.1/24', /remove the \//],
  [ip.parseAddress, '10.0.0.1:80', /port/],
  [ip.parseAddress, 'fe80::1%eth0', /zone/],
  [ip.parseAddress, '::ffff:a00:1', /write 10.0.0.1/],
  [ip.parseAddress, '1::2::3', /at most one ::/],
  [ip.parseAddress, ' ', /missing/],
  [ip.parseAddress, '1'.repeat(1e6), /^.{0,200}over 128 characters/],
  [ip.parseCidr, '10.0.0.0/33', /from 0 to 32/],
  [ip.parseCidr, 'fd00::/129', /from 0 to 128/],
  [ip.parseCidr, '10.0.0.0/', /from 0 to 32/],
  [ip.parseCidr, '10.0.0.0/024', /leading zero/],
  [ip.parseCidr, '10.0.0.0/255.0.0.0', /not a netmask/],
  [ip.parseCidr, '10.0.0.0', /prefix length is missing/],
  [ip.parseRange, '192.168.0.10..192.168.0.9', /descends; write 192.168.0.9..192.168.0.10/],
  [ip.parseRange, '10.0.0.1..fd00::1', /mixes IPv4 and IPv6/],
  [ip.parseRange, '10.0.0.1-10.0.0.9', /two dots/],
  [ip.parseRange, '10.0.0.1..', /missing/],
  [ip.only('IPv4', ip.parseCidr), 'fd00::/64', /give an IPv4 value/],
  [dualCidrs, '10.0.0.0/24,10.1.0.0/24', /both IPv4/],
  [dualCidrs, '10.0.0.0/24,', /extra comma/],
  [dualCidrs, '', /empty/],
])('case %#: bad input is refused with its cause', (parse, text, cause) => {
  expect(parse(text)).toEqual(E.left(expect.stringMatching(cause)));
});

test("accepts exactly what Node's own parser does, apart from IPv4-mapped addresses", async () => {
  const token = fc.constantFrom(':', ':', '::', '.', '0', '1', '01', 'a:', 'FFFF:', '255.', '256', '1.2.3.4', '1:2:3:');
  const text = fc.array(token, { maxLength: 8 }).map((tokens) => tokens.join(''));
  await fc.assert(
    fc.property(text, (candidate) => {
      const parsed = ip.parseAddress(candidate);
      expect(E.isRight(parsed) || outcome(parsed).includes('IPv4-mapped')).toBe(isIP(candidate) !== 0);
    }),
    { ...seeded, numRuns: 5000 },
  );
});

test('the text of an address parses back to it', async () => {
  const address = fc.oneof(fc.ipV4(), fc.ipV6()).map(ip.parseAddress).filter(E.isRight);
  await fc.assert(
    fc.property(address, (parsed) => {
      expect(ip.parseAddress(JSON.parse(JSON.stringify(parsed.right)).toUpperCase())).toEqual(parsed);
    }),
    seeded,
  );
});

test('no text makes a parser throw, or puts a line break in its message', async () => {
  const parsers = [ip.parseAddress, ip.parseCidr, ip.parseInterfaceAddress, ip.parseSpan, dualCidrs];
  const text = fc.string({ unit: fc.constantFrom('1', '0', '.', '..', ':', '/', ',', '\n', '-', '1.2.3.4', 'f', '٣') });
  await fc.assert(
    fc.property(text, (candidate) => parsers.every((parse) => !outcome(parse(candidate)).includes('\n'))),
    seeded,
  );
});
