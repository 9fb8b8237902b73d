import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import { parseSshPublicKey } from './ssh-public-key.ts';

const folder = mkdtempSync(join(tmpdir(), 'keelson-ssh-'));
afterAll(() => rmSync(folder, { recursive: true }));

const COMMENT = 'Zoë on her laptop';
const keygen = (...args: string[]) => execFileSync('ssh-keygen', args, { cwd: folder, encoding: 'utf8' });
const read = (name: string) => readFileSync(join(folder, name), 'utf8');
const outcome = (text: string) => E.toUnion(parseSshPublicKey(text));

function generate(name: string, ...args: string[]) {
  keygen('-q', '-N', '', '-C', COMMENT, '-f', name, ...args);
  return name;
}

function field(content: string | Buffer) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(Buffer.byteLength(content));
  return Buffer.concat([length, Buffer.from(content)]);
}

/** Generating one needs the hardware, but its public half is an ordinary key's with another type and an application. */
function asSecurityKey(name: string) {
  const [type, base64] = read(`${name}.pub`).split(' ');
  const skType = `sk-${type}@openssh.com`;
  const blob = Buffer.concat([field(skType), Buffer.from(base64, 'base64').subarray(4 + type.length), field('ssh:')]);
  writeFileSync(join(folder, `sk-${name}.pub`), `${skType} ${blob.toString('base64')} ${COMMENT}\n`, { mode: 0o600 });
  return `sk-${name}`;
}

const KEYS = [
  generate('ed25519', '-t', 'ed25519'),
  generate('rsa', '-t', 'rsa', '-b', '2048'),
  ...['256', '384', '521'].map((bits) => generate(`ecdsa-${bits}`, '-t', 'ecdsa', '-b', bits)),
  ...['ed25519', 'ecdsa-256'].map(asSecurityKey),
];

describe.each(KEYS)('%s', (name) => {
  const line = read(`${name}.pub`).trim();
  const [type, base64] = line.split(' ');

  test('reads as ssh-keygen does, however it is pasted', () => {
    const fingerprint = keygen('-l', '-f', `${name}.pub`).split(' ')[1];
    const pastes = [
      line,
      `${line}\n`,
      `${line}\r\n`,
      `\uFEFF\n  ${line.replaceAll(' ', ' \t')} \n\n`,
      `# mine\n${line}`,
    ];
    for (const pasted of pastes) expect(outcome(pasted)).toEqual({ type, line, fingerprint });
    expect(outcome(`${type} ${base64}`)).toEqual({ type, line: `${type} ${base64}`, fingerprint });

    const rfc4716 = keygen('-e', '-f', `${name}.pub`);
    for (const pasted of [rfc4716, rfc4716.replaceAll('\n', '\r\n'), rfc4716.replaceAll(' ', '\u00A0')]) {
      expect(outcome(pasted)).toMatchObject({ fingerprint, line: expect.stringContaining(`${type} ${base64} `) });
    }
  });

  test('is refused when cut short anywhere', () => {
    const shortened = Array.from(base64.replace(/=+$/, ''), (_, length) => `${type} ${base64.slice(0, length)}`);
    expect(shortened.filter((text) => E.isRight(parseSshPublicKey(text)))).toEqual([]);
  });
});

const [edType, edBody] = read('ed25519.pub').split(' ');

test('an RFC 4716 header may continue on the next line', () => {
  const block = [
    '---- BEGIN SSH2 PUBLIC KEY ----',
    'Subject: me',
    'Comment: "two \\',
    'lines"',
    edBody,
    '---- END SSH2 PUBLIC KEY ----',
  ];
  expect(outcome(block.join('\n'))).toMatchObject({ line: `${edType} ${edBody} two lines` });
});

test.each([
  ['an OpenSSH private key', read('ed25519'), 'is a private key'],
  ['a PEM private key', read(generate('pem', '-t', 'ecdsa', '-m', 'PEM')), 'is a private key'],
  ["PuTTY's private key", 'PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none', 'is a private key'],
  ['a PEM public key', keygen('-e', '-m', 'PKCS8', '-f', 'rsa.pub'), 'ssh-keygen -i'],
  ['two keys', read('ed25519.pub') + read('rsa.pub'), 'one key on one line'],
  ['options', `command="true" ${edType} ${edBody}`, 'must start with'],
  ['the wrong type', `ssh-rsa ${edBody}`, 'holds a key of type ssh-ed25519'],
  ['a point off the curve', read('ecdsa-256.pub').replace(/(?<= \S{70})\S{8}/, 'AAAAAAAA'), 'is damaged'],
  ['a mangled first line', `---- BEGIN KEY ----\n${edBody}`, 'must start with the line'],
  ['blanks', ' \n', 'must start with'],
])('refuses %s', (_, text, why) => {
  expect(outcome(text)).toContain(why);
});

test('whatever follows a key, the result is a refusal or that key on one printable line', async () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (tail) => {
    const parsed = parseSshPublicKey(`${edType} ${edBody} ${tail}`);
    return (
      E.isLeft(parsed) || (parsed.right.line.startsWith(`${edType} ${edBody}`) && !/\p{Cc}/u.test(parsed.right.line))
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
