import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { FieldError } from '../schema/schema.ts';

export const URL_SOURCE_TYPES = ['http', 'registry', 's3', 'gcs'] as const;
type UrlSourceType = (typeof URL_SOURCE_TYPES)[number];

type ImageSources = { readonly [Type in UrlSourceType]?: { readonly url: string } } & {
  readonly pvc?: { readonly name: string; readonly namespace?: string };
  readonly credentials?: string;
};

/** The `spec.source` of a DataVolume. Exactly one field is set. */
export type ImageSource = {
  readonly [Type in UrlSourceType]?: { readonly url: string; readonly secretRef?: string };
} & {
  readonly pvc?: { readonly name: string; readonly namespace: string };
};

// No message quotes the URL, which may hold a password or a signature.
type UrlReader = (text: string) => E.Either<string, string>;

function parseUrl(text: string, schemes: readonly string[], example: string): E.Either<string, URL> {
  const url = schemes.some((scheme) => text.toLowerCase().startsWith(`${scheme}://`)) ? URL.parse(text) : null;
  if (!url?.hostname || /[\r\n\t]/.test(text)) return E.left(`must be a URL such as ${example}`);
  if (url.username || url.password) return E.left('holds a user name or password; put them in spec.credentials');
  return E.right(url);
}

function withBucketAndKey(url: URL): E.Either<string, string> {
  const segments = url.pathname.split('/').filter(Boolean).length + Number(url.protocol === 'gs:');
  return segments >= 2 ? E.right(url.href) : E.left('must name a bucket and an object in it');
}

const readHttp: UrlReader = (text) =>
  pipe(
    parseUrl(text, ['http', 'https'], 'https://example.com/disk.qcow2'),
    E.map(({ href }) => href),
  );

const readGcs: UrlReader = (text) =>
  E.flatMap(parseUrl(text, ['gs', 'http', 'https'], 'gs://bucket/disk.qcow2'), withBucketAndKey);

/** CDI reads the bucket from the path alone, and the region from the host alone. */
function inPathStyle(url: URL): E.Either<string, URL> {
  const aws = /^(?:(.+)\.)?s3(?:\.dualstack)?(?:[.-]([a-z0-9-]+))?\.amazonaws\.com$/.exec(url.hostname);
  if (!aws) return E.right(url);
  const [, bucket, region] = aws;
  if (!region) return E.left("must name the bucket's region, as in https://s3.eu-west-1.amazonaws.com/bucket/key");
  return E.right(new URL(`${url.protocol}//s3.${region}.amazonaws.com${bucket ? `/${bucket}` : ''}${url.pathname}`));
}

const parseS3 = (text: string): E.Either<string, URL> =>
  parseUrl(text, ['http', 'https'], 'https://s3.eu-west-1.amazonaws.com/bucket/key, since s3:// names no endpoint');

const readS3: UrlReader = (text) => pipe(parseS3(text), E.flatMap(inPathStyle), E.flatMap(withBucketAndKey));

const readPublicS3: UrlReader = (text) => E.map(({ href }: URL) => href)(parseS3(text));

const IMAGE_REFERENCE =
  /^([A-Za-z0-9.-]+(:\d+)?\/|\[[\da-f:]+\](:\d+)?\/)?[a-z0-9][a-z0-9._-]*(\/[a-z0-9][a-z0-9._-]*)*(:\w[\w.-]{0,127})?(@[a-z0-9]+:[a-f0-9]{32,})?$/;

const readRegistry: UrlReader = (text) => {
  if (/^oci-archive:\/\/\S+$/.test(text)) return E.right(text);
  const reference = text.replace(/^docker:\/\//i, '');
  if (!IMAGE_REFERENCE.test(reference)) return E.left('must be an image such as quay.io/containerdisks/fedora:42');
  // CDI parses it as a URL, where the tag of `ubuntu:22.04` would be a port.
  return E.right(`docker://${reference.includes('/') ? '' : 'docker.io/library/'}${reference}`);
};

const READERS: Record<UrlSourceType, UrlReader> = { http: readHttp, registry: readRegistry, s3: readS3, gcs: readGcs };

/** The DataVolume source for an Image, in the form that CDI accepts. */
export function imageSourceOf(spec: ImageSources, namespace: string): E.Either<FieldError, ImageSource> {
  const { pvc, credentials } = spec;
  if (pvc) return E.right({ pvc: { name: pvc.name, namespace: pvc.namespace ?? namespace } });
  const type = URL_SOURCE_TYPES.find((candidate) => spec[candidate]);
  if (!type) return E.left({ field: 'spec', message: 'needs the source that spec.type names' });
  // CDI's S3 client cannot read anonymously, but a public object is an ordinary download.
  const publicS3 = type === 's3' && !credentials;
  return pipe(
    (publicS3 ? readPublicS3 : READERS[type])(spec[type]?.url.trim() ?? ''),
    E.bimap(
      (message) => ({ field: `spec.${type}.url`, message }),
      (url) => ({ [publicS3 ? 'http' : type]: { url, ...(credentials && { secretRef: credentials }) } }),
    ),
  );
}
