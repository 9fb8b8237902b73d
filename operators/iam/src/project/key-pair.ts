import { generateKeyPair } from 'node:crypto';
import { promisify } from 'node:util';

const RSA_BITS = 3072;

/** Both halves as ssh-keygen writes them. It is RSA because clients of this API read the pair as `id_rsa`. */
export async function generateSshKeyPair(comment: string): Promise<{ privateKey: string; publicKey: string }> {
  // Loaded only now: most replicas never make a key.
  const [{ default: sshpk }, generated] = await Promise.all([
    import('sshpk'),
    promisify(generateKeyPair)('rsa', { modulusLength: RSA_BITS }),
  ]);
  const key = sshpk.parsePrivateKey(generated.privateKey.export({ type: 'pkcs1', format: 'pem' }), 'pem');
  key.comment = comment;
  return { privateKey: key.toString('openssh'), publicKey: `${key.toPublic().toString('ssh')}\n` };
}
