import { S3ServiceException } from '@aws-sdk/client-s3';
import { messageOf } from '@keelson/reconcile-kit';
import type { StoreSettings } from '../format/protocol.ts';
import { permanent, TransferError, transient } from './errors.ts';

export const OBJECT_NOT_FOUND = 'ObjectNotFound';
export const BUCKET_NOT_FOUND = 'BucketNotFound';
export const UPLOAD_GONE = 'UploadGone';

/** Client errors that a second attempt can cure. */
const PASSING = /^(RequestTimeout|RequestTimeTooSkewed|BadDigest|IncompleteBody|OperationAborted|SlowDown)/;
const UNTRUSTED = /certificate/;

/** Says what went wrong in terms of the BackupStorageLocation's fields. */
export function explainStoreError(error: unknown, action: string, { endpoint, bucket }: StoreSettings): TransferError {
  if (error instanceof TransferError) return error;
  const said = `cannot ${action} in bucket ${bucket} at ${endpoint}: ${messageOf(error).slice(0, 500)}`;
  if (!(error instanceof S3ServiceException)) {
    return UNTRUSTED.test(messageOf(error))
      ? permanent('UntrustedEndpoint', `${said}; check the location's spec.endpoint and spec.caBundleConfigMapRef`)
      : transient('StoreUnreachable', `${said}; the endpoint must be reachable from pods of this namespace`);
  }
  const { name, $metadata } = error;
  const status = $metadata.httpStatusCode ?? 0;
  if (name === 'NoSuchBucket') return permanent(BUCKET_NOT_FOUND, `${said}; create it, or correct spec.bucket`);
  if (name === 'NoSuchUpload') return permanent(UPLOAD_GONE, `${said}; check the bucket's lifecycle rules`);
  if (name === 'NoSuchKey' || name === 'NotFound') return permanent(OBJECT_NOT_FOUND, said);
  if (name === 'InvalidAccessKeyId' || name === 'SignatureDoesNotMatch')
    return permanent('InvalidCredentials', `${said} Correct the Secret in the location's spec.credentialsSecretRef`);
  if (name === 'AuthorizationHeaderMalformed' || status === 301)
    return permanent('WrongRegion', `${said} Correct the location's spec.region`);
  if (PASSING.test(name) || status === 408 || status === 429 || status >= 500 || status < 300)
    return transient('StoreUnavailable', said);
  return permanent(name === 'AccessDenied' ? name : 'StoreRefused', `${said} (${name}, HTTP ${status})`);
}

/** Resolves to undefined when the request fails for this reason. */
export function unless<A>(reason: string, request: Promise<A>): Promise<A | undefined> {
  return request.catch((error: unknown) => {
    if (error instanceof TransferError && error.reason === reason) return undefined;
    throw error;
  });
}
