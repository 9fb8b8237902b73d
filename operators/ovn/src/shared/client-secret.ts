import { Secret } from '@keelson/api/core';
import { byName, secretText } from '@keelson/reconcile-kit';

export const namedSecrets = byName(Secret);

export const TLS_KEYS = ['tls.crt', 'tls.key', 'ca.crt'];

export function missingTlsKeys(secret: Secret): string[] {
  return TLS_KEYS.filter((key) => secretText(secret, key) === undefined);
}
