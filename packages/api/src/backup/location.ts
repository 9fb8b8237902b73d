import { VIRTUALIZATION } from '../groups.ts';
import { defineKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';
import type { FieldError } from '../schema/schema.ts';
import { phaseAndMessage, phaseColumn } from './shared.ts';

/** Give it a new value to have a location read its bucket again. */
export const IMPORT_ANNOTATION = 'keelson.dev/import';

function endpointProblem(endpoint: string): string | undefined {
  const url = /^https?:\/\/[^\s/\\][^\s\\]*$/i.test(endpoint) ? URL.parse(endpoint) : null;
  if (!url) return 'must be a URL such as https://minio.example.com:9000';
  if (url.username || url.password) return 'must not hold credentials; put them in the Secret';
  return /[?#]/.test(endpoint) ? 'must have no query or fragment' : undefined;
}

/** The prefix without the slashes around it. */
export function trimmedPrefix(prefix = ''): string {
  return prefix.replace(/^\/+|\/+$/g, '');
}

// Stores and HTTP clients tidy such paths, each in its own way, so an object written there may not be found again.
function prefixProblem(prefix: string): string | undefined {
  if (/[\p{Cc}\\]/u.test(prefix)) return 'must have no control characters or backslashes';
  if (new TextEncoder().encode(prefix).length > 512) return 'may take at most 512 bytes';
  const untidy = prefix.split('/').some((segment) => ['', '.', '..'].includes(segment.trim()));
  return untidy ? 'must have no empty, "." or ".." segment; write it like backups/prod' : undefined;
}

function problemAt(field: string, value: string | undefined, problem: typeof prefixProblem): FieldError[] {
  const message = value ? problem(value) : undefined;
  return message ? [{ field, message }] : [];
}

export const BackupStorageLocation = defineKind({
  ...VIRTUALIZATION,
  kind: 'BackupStorageLocation',
  plural: 'backupstoragelocations',
  doc: 'An S3 bucket that holds the backups of a namespace. Ready means that its Secret and CA bundle are usable; only Jobs dial the endpoint.',
  spec: s.object({
    provider: s.oneOf(['s3']).doc('The kind of store.'),
    bucket: s
      .string({ minLength: 3, maxLength: 255, pattern: /^[A-Za-z0-9][A-Za-z0-9._-]*$/ })
      .doc('The name of a bucket that already exists.'),
    endpoint: s
      .string({ maxLength: 1024 })
      .optional()
      .doc('The URL of the store, without the bucket, such as `https://minio.example.com:9000`. Empty means AWS.'),
    region: s
      .string({ maxLength: 63, pattern: /^([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$/ })
      .optional()
      .doc('The region that requests are signed for. Empty means `us-east-1`.'),
    prefix: s.string({ maxLength: 512 }).optional().doc('A folder in the bucket, so that locations can share one.'),
    credentialsSecretRef: s.objectName().doc('A Secret in this namespace with the keys `accessKeyId` and `secretKey`.'),
    caBundleConfigMapRef: s
      .string({ maxLength: 253, pattern: /^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$/ })
      .optional()
      .doc('A ConfigMap in this namespace. Each of its values is PEM, trusted beside the public authorities.'),
    insecureSkipTLSVerify: s
      .boolean()
      .optional()
      .doc(
        "Accepts any certificate in Keelson's own Jobs. CDI always verifies, so a restore still needs the CA bundle.",
      ),
    import: s
      .object({
        fromNamespace: s.dnsLabel().optional().doc('The namespace that wrote the backups. Defaults to this one.'),
      })
      .optional()
      .doc(
        `Creates a VMBackup for each whole backup in the bucket that has none. It runs once, and again when this spec or the annotation \`${IMPORT_ANNOTATION}\` changes.`,
      )
      .extension(),
  }),
  status: {
    ...phaseAndMessage,
    import: s
      .object({
        request: s.string().doc('A digest of what asked for this import.'),
        cursor: s.string().optional().doc('The last manifest that was read, while more remain.'),
        found: s.int32({ minimum: 0 }).doc('Readable backups in the bucket.'),
        unreadable: s.int32({ minimum: 0 }).doc('Manifests that are damaged, or from a later release.'),
        problems: s.array(s.string(), { maxItems: 10 }).optional().doc('What is wrong with the first of them.'),
        completionTime: s.time().optional().doc('When the whole bucket had been read.'),
      })
      .optional()
      .doc('The latest import.')
      .extension(),
  },
  columns: [
    phaseColumn,
    { name: 'Bucket', type: 'string', jsonPath: '.spec.bucket' },
    { name: 'Endpoint', type: 'string', jsonPath: '.spec.endpoint' },
  ],
  check: ({ spec }) => [
    ...problemAt('spec.endpoint', spec.endpoint, endpointProblem),
    ...problemAt('spec.prefix', trimmedPrefix(spec.prefix), prefixProblem),
  ],
});
export type BackupStorageLocation = ObjectOf<typeof BackupStorageLocation>;
