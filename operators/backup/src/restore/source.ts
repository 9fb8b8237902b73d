import type { VMRestore } from '@keelson/api/backup';
import type { DataVolumeSource } from '@keelson/api/cdi';
import aws4 from 'aws4';
import type { Destination } from '../location/destination.ts';

export type ImportMethod = NonNullable<NonNullable<VMRestore['status']>['importMethod']>;

/** The most that S3 allows. */
const MAX_PRESIGNED_SECONDS = 7 * 24 * 3600;

/** CDI has no setting for it, and takes it from the host. */
function regionThatCdiSigns(host: string): string {
  return /s3\.(.+)\.amazonaws\.com/.exec(host)?.[1] ?? host.split('.')[0] ?? '';
}

export function importMethodFor({ spec, store }: Pick<Destination, 'spec' | 'store'>): ImportMethod {
  const { host, hostname, pathname } = new URL(store.endpoint);
  // A store without a region accepts any. If one turns out not to, the restore changes its method.
  const checksRegion = Boolean(spec.region) || hostname.endsWith('.amazonaws.com');
  const signsRight = !checksRegion || regionThatCdiSigns(host) === store.region;
  // CDI would take an endpoint's own path for the bucket.
  return signsRight && pathname === '/' ? 'S3' : 'PresignedHTTP';
}

export function complainsOfRegion(message: string): boolean {
  return /AuthorizationHeaderMalformed|InvalidRegion|region .*is wrong/i.test(message);
}

function encodeSegment(segment: string): string {
  return encodeURIComponent(segment).replaceAll(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** A presigned URL is computed here, without a request. It opens this one object, for `seconds`. */
export function sourceOf(
  { spec, store, keys }: Destination,
  key: string,
  method: ImportMethod,
  seconds: number,
): DataVolumeSource {
  const url = `${store.endpoint}/${[store.bucket, ...key.split('/')].map(encodeSegment).join('/')}`;
  const certConfigMap = spec.caBundleConfigMapRef || undefined;
  if (method === 'S3') return { s3: { url, secretRef: spec.credentialsSecretRef, certConfigMap } };
  const { origin, host, pathname } = new URL(url);
  const path = `${pathname}?X-Amz-Expires=${Math.min(seconds, MAX_PRESIGNED_SECONDS)}`;
  const signed = aws4.sign({ host, path, service: 's3', region: store.region, signQuery: true }, keys);
  return { http: { url: `${origin}${signed.path}`, certConfigMap } };
}
