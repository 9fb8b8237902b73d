import { createPublicKey } from 'node:crypto';

/** Says what is wrong with the fields that follow the type in a key's binary form (RFC 4253, section 6.6). */
type KeyCheck = (fields: readonly Buffer[]) => string | undefined;

const DAMAGED = 'is damaged or cut short; paste the whole line of the .pub file, without line breaks';
/** OpenSSH's own bounds. */
const RSA_BITS = { min: 1024, max: 16384 };

const ed25519: KeyCheck = (fields) => (fields.length === 1 && fields[0]?.length === 32 ? undefined : DAMAGED);

const rsa: KeyCheck = ([exponent, modulus, ...extra]) => {
  if (!exponent?.length || !modulus?.length || extra.length > 0) return DAMAGED;
  const bits = BigInt(`0x${modulus.toString('hex')}`).toString(2).length;
  return bits >= RSA_BITS.min && bits <= RSA_BITS.max
    ? undefined
    : `is an RSA key of ${bits} bits, and OpenSSH takes ${RSA_BITS.min} to ${RSA_BITS.max}; make another with ssh-keygen`;
};

const ecdsa =
  (bits: number): KeyCheck =>
  ([curve, point, ...extra]) =>
    curve?.toString() === `nistp${bits}` && point && extra.length === 0 && isOnCurve(bits, point) ? undefined : DAMAGED;

/** A security key adds one field, its application. */
const securityKey =
  (check: KeyCheck): KeyCheck =>
  (fields) =>
    check(fields.slice(0, -1));

function isOnCurve(bits: number, point: Buffer): boolean {
  const size = Math.ceil(bits / 8);
  if (point.length !== 1 + 2 * size || point[0] !== 4) return false;
  const [x, y] = [point.subarray(1, 1 + size), point.subarray(1 + size)].map((part) => part.toString('base64url'));
  try {
    createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: `P-${bits}`, x, y } });
    return true;
  } catch {
    return false;
  }
}

const CHECKS: ReadonlyMap<string, KeyCheck> = new Map([
  ['ssh-ed25519', ed25519],
  ['ssh-rsa', rsa],
  ['ecdsa-sha2-nistp256', ecdsa(256)],
  ['ecdsa-sha2-nistp384', ecdsa(384)],
  ['ecdsa-sha2-nistp521', ecdsa(521)],
  ['sk-ssh-ed25519@openssh.com', securityKey(ed25519)],
  ['sk-ecdsa-sha2-nistp256@openssh.com', securityKey(ecdsa(256))],
]);

export const SSH_KEY_TYPES: readonly string[] = [...CHECKS.keys()];

export const UNSUPPORTED_TYPE = `must start with one of ${SSH_KEY_TYPES.join(', ')}; DSA keys, certificates and authorized_keys options are not taken`;

function splitFields(blob: Buffer): Buffer[] | undefined {
  const fields: Buffer[] = [];
  for (let start = 0; start < blob.length;) {
    const end = start + 4 > blob.length ? Infinity : start + 4 + blob.readUInt32BE(start);
    if (end > blob.length) return undefined;
    fields.push(blob.subarray(start + 4, end));
    start = end;
  }
  return fields;
}

/** Reads a key's base64 text. sshpk is no help here: it does not know security keys. */
export function readKeyBlob(base64: string): { type: string; blob: Buffer } | { problem: string } {
  const blob = Buffer.from(base64, 'base64');
  const [first, ...fields] = (/^[A-Za-z0-9+/]+={0,2}$/.test(base64) && splitFields(blob)) || [];
  if (!first) return { problem: DAMAGED };
  const type = first.toString();
  const problem = (CHECKS.get(type) ?? (() => UNSUPPORTED_TYPE))(fields);
  return problem === undefined ? { type, blob } : { problem };
}
