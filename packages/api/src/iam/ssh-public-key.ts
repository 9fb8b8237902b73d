import { createHash } from 'node:crypto';
import * as E from 'fp-ts/lib/Either.js';
import { readKeyBlob, SSH_KEY_TYPES, UNSUPPORTED_TYPE } from './ssh-wire.ts';

export interface SshPublicKey {
  readonly type: string;
  /** One line of an authorized_keys file, without its line break. */
  readonly line: string;
  /** As `ssh-keygen -l` prints it. */
  readonly fingerprint: string;
}

interface Pasted {
  readonly declaredType?: string;
  readonly base64: string;
  readonly comment: string;
}

/** PEM armour, PuTTY's file, and OpenSSH's format without its armour. It must mean the same in RE2. */
export const PRIVATE_KEY_PATTERN = 'PRIVATE KEY( BLOCK)? ?-|PuTTY-User-Key-File|b3BlbnNzaC1rZXktdjE';
export const PRIVATE_KEY_REFUSAL = 'is a private key, which must stay with you; give the contents of its .pub file';

const RFC4716_BEGIN = '---- BEGIN SSH2 PUBLIC KEY ----';
const RFC4716_END = '---- END SSH2 PUBLIC KEY ----';
const ONE_KEY_ONLY = 'must hold one key on one line; remove any line break inside it, and make an SSHKey for each key';

function readOpenSsh(lines: readonly string[]): E.Either<string, Pasted> {
  const [line = '', ...more] = lines.filter((each) => !each.startsWith('#'));
  const [declaredType = '', base64 = '', ...comment] = line.split(/\s+/);
  if (!SSH_KEY_TYPES.includes(declaredType)) return E.left(UNSUPPORTED_TYPE);
  return more.length > 0 ? E.left(ONE_KEY_ONLY) : E.right({ declaredType, base64, comment: comment.join(' ') });
}

function readRfc4716(lines: readonly string[]): E.Either<string, Pasted> {
  if (lines[0] !== RFC4716_BEGIN) return E.left(`must start with the line ${RFC4716_BEGIN}; paste the file unchanged`);
  const end = lines.indexOf(RFC4716_END);
  if (end === -1) return E.left(`lacks its last line, ${RFC4716_END}; paste the whole file`);
  if (end !== lines.length - 1) return E.left(ONE_KEY_ONLY);
  const unfolded = lines.slice(1, end).join('\n').replaceAll('\\\n', '').split('\n');
  const { headers = [], body = [] } = Object.groupBy(unfolded, (line) => (line.includes(':') ? 'headers' : 'body'));
  const [comment = ''] = headers.flatMap((header) => /^comment:\s*"?(.*?)"?$/i.exec(header)?.[1] ?? []);
  return E.right({ base64: body.join(''), comment });
}

function normalise({ declaredType, base64, comment }: Pasted): E.Either<string, SshPublicKey> {
  const read = readKeyBlob(base64);
  if ('problem' in read) return E.left(read.problem);
  const { type, blob } = read;
  if (declaredType !== undefined && declaredType !== type) {
    return E.left(`starts with ${declaredType} but holds a key of type ${type}; paste the .pub file unchanged`);
  }
  return E.right({
    type,
    line: `${type} ${blob.toString('base64')} ${comment.replaceAll(/[\p{Cc}\s]+/gu, ' ')}`.trim(),
    fingerprint: `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=+$/, '')}`,
  });
}

/** Reads one public key as people paste it. No error repeats the text, which may be a secret. */
export function parseSshPublicKey(text: string): E.Either<string, SshPublicKey> {
  if (new RegExp(PRIVATE_KEY_PATTERN).test(text)) return E.left(PRIVATE_KEY_REFUSAL);
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.replaceAll(/\s/g, ' ').trim())
    .filter((line) => line !== '');
  if (lines[0]?.startsWith('-----BEGIN')) return E.left('is in PEM form; convert it with ssh-keygen -i -m PKCS8');
  return E.flatMap(lines[0]?.startsWith('----') ? readRfc4716(lines) : readOpenSsh(lines), normalise);
}
