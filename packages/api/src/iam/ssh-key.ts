import * as E from 'fp-ts/lib/Either.js';
import { VIRTUALIZATION } from '../groups.ts';
import { defineKind, type ObjectOf } from '../kind.ts';
import { phase } from '../meta.ts';
import { nameAtMost } from '../rules.ts';
import * as s from '../schema/index.ts';
import { parseSshPublicKey, PRIVATE_KEY_PATTERN, PRIVATE_KEY_REFUSAL } from './ssh-public-key.ts';

export const SSH_KEY_SECRET_PREFIX = 'sshkey-';

export const SSHKey = defineKind({
  ...VIRTUALIZATION,
  kind: 'SSHKey',
  plural: 'sshkeys',
  doc: "An SSH public key, kept in a Secret that a VM's `accessCredentials` can name.",
  spec: s
    .object({
      publicKey: s
        .string({ minLength: 1, maxLength: 16384 })
        .doc('One ed25519, RSA, ECDSA or security key, as an OpenSSH line or an RFC 4716 block.'),
    })
    // On the string itself, the API server would quote the value in its refusal.
    .rule(`!self.publicKey.matches('${PRIVATE_KEY_PATTERN}')`, PRIVATE_KEY_REFUSAL, { fieldPath: '.publicKey' }),
  status: {
    phase: phase.optional().doc('Where the key stands.'),
    secretRef: s.string().optional().doc('The name of the Secret, in this namespace.'),
    message: s.string().optional().doc('The phase, explained.'),
    fingerprint: s.string().optional().doc('Of the key in the Secret, as `ssh-keygen -l` prints it.').extension(),
  },
  columns: [
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Secret', type: 'string', jsonPath: '.status.secretRef' },
    { name: 'Fingerprint', type: 'string', jsonPath: '.status.fingerprint', priority: 1 },
  ],
  rules: [nameAtMost(253 - SSH_KEY_SECRET_PREFIX.length, `the name of its Secret adds ${SSH_KEY_SECRET_PREFIX}`)],
  check: ({ spec }) => {
    const parsed = parseSshPublicKey(spec.publicKey);
    return E.isLeft(parsed) ? [{ field: 'spec.publicKey', message: parsed.left }] : [];
  },
});
export type SSHKey = ObjectOf<typeof SSHKey>;
