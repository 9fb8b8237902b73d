import { X509Certificate } from 'node:crypto';
import { trimmedPrefix, type BackupStorageLocation } from '@keelson/api/backup';
import { CDI_SECRET_KEYS } from '@keelson/api/cdi';
import type { ConfigMap, Secret } from '@keelson/api/core';
import { invalid, secretText, type Failure } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import type { StoreSettings } from '../format/protocol.ts';

type Spec = BackupStorageLocation['spec'];

const DEFAULT_REGION = 'us-east-1';
/** With a manifest, it must fit the ConfigMap of a Job's task. Debian's whole bundle takes 220 KiB. */
const MAX_BUNDLE_BYTES = 240 * 1024;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

export interface Keys {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
}

/** A location whose Secret and CA bundle have been read. */
export interface Destination {
  readonly spec: Spec;
  readonly store: StoreSettings;
  readonly keys: Keys;
}

export function storeOf(spec: Spec, ca: string | undefined): StoreSettings {
  const region = spec.region || DEFAULT_REGION;
  const aws = `https://s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;
  const endpoint = new URL(spec.endpoint || aws).href.replace(/\/+$/, '');
  return { endpoint, region, bucket: spec.bucket, ca, insecure: spec.insecureSkipTLSVerify ?? false };
}

/** The folder that holds one namespace's backups. */
export function namespaceFolder({ prefix }: Spec, namespace: string): string {
  return `${[trimmedPrefix(prefix), namespace].filter(Boolean).join('/')}/`;
}

export function unrestorableBecause({
  endpoint,
  insecureSkipTLSVerify,
  caBundleConfigMapRef,
}: Spec): string | undefined {
  if (!insecureSkipTLSVerify || caBundleConfigMapRef || /^http:/i.test(endpoint ?? '')) return undefined;
  return 'CDI cannot skip TLS verification, so a restore fails unless the certificate is publicly trusted; set spec.caBundleConfigMapRef';
}

export function keysOf(secret: Secret): E.Either<Failure, Keys> {
  const refuse = (problem: string): E.Either<Failure, never> =>
    E.left(invalid('InvalidCredentials', `spec.credentialsSecretRef: Secret ${secret.metadata.name} ${problem}`));
  const missing = CDI_SECRET_KEYS.filter((key) => !secretText(secret, key));
  if (missing.length > 0) return refuse(`needs a value for ${missing.join(' and ')}`);
  // Trimming it here would give backups that CDI, which does not trim, cannot restore.
  const padded = CDI_SECRET_KEYS.find((key) => /^\s|\s$/.test(secretText(secret, key) ?? ''));
  if (padded) return refuse(`has a space or a newline around ${padded}; store the key alone`);
  const [accessKeyId = '', secretAccessKey = ''] = CDI_SECRET_KEYS.map((key) => secretText(secret, key));
  return E.right({ accessKeyId, secretAccessKey });
}

/** The certificates that CDI will read from the ConfigMap. */
export function bundleOf({ metadata, data = {}, binaryData = {} }: ConfigMap): E.Either<Failure, string> {
  const refuse = (problem: string): E.Either<Failure, never> =>
    E.left(invalid('InvalidCABundle', `spec.caBundleConfigMapRef: ConfigMap ${metadata.name} ${problem}`));
  const certificates = [
    ...Object.entries(data),
    ...Object.entries(binaryData).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()] as const),
  ].flatMap(([key, text]) => (key.startsWith('.') ? [] : (text.match(CERTIFICATE) ?? []).map((pem) => ({ key, pem }))));
  if (certificates.length === 0) return refuse('holds no PEM certificate');
  const bundle = certificates.map(({ pem }) => `${pem}\n`).join('');
  if (bundle.length > MAX_BUNDLE_BYTES) return refuse("exceeds 240 KiB; keep only the store's own authority");
  const damaged = certificates.find(({ pem }) => E.isLeft(E.tryCatch(() => new X509Certificate(pem), String)));
  return damaged ? refuse(`has a damaged certificate in ${damaged.key}`) : E.right(bundle);
}
