import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import { imageSourceOf } from './image-source.ts';

const outcome = (type: string, url: string) =>
  E.toUnion(imageSourceOf({ [type]: { url }, credentials: 'keys' }, 'home'));
const DIGEST = `sha256:${'a'.repeat(64)}`;
const PATH_STYLE = 'https://s3.eu-west-1.amazonaws.com/my.bucket/a/disk.img';

test.each([
  ['http', ' HTTPS://images.example/a b.qcow2?v=1\n', 'https://images.example/a%20b.qcow2?v=1'],
  ['registry', 'docker.io/library/ubuntu:22.04', 'docker://docker.io/library/ubuntu:22.04'],
  ['registry', 'docker://quay.io/containerdisks/fedora', 'docker://quay.io/containerdisks/fedora'],
  ['registry', `registry.example:5000/os/disk@${DIGEST}`, `docker://registry.example:5000/os/disk@${DIGEST}`],
  ['registry', 'ubuntu:22.04', 'docker://docker.io/library/ubuntu:22.04'],
  ['registry', 'oci-archive:///disks/os.tar', 'oci-archive:///disks/os.tar'],
  ['s3', 'http://minio.example:9000/bucket/disk.img', 'http://minio.example:9000/bucket/disk.img'],
  ['s3', PATH_STYLE, PATH_STYLE],
  ['s3', 'https://my.bucket.s3.eu-west-1.amazonaws.com/a/disk.img', PATH_STYLE],
  ['s3', 'https://my.bucket.s3-eu-west-1.amazonaws.com/a/disk.img', PATH_STYLE],
  ['gcs', 'gs://bucket/disk.img', 'gs://bucket/disk.img'],
  ['gcs', 'https://storage.example/bucket/disk.img', 'https://storage.example/bucket/disk.img'],
])('%s %j', (type, given, url) => {
  expect(outcome(type, given)).toEqual({ [type]: { url, secretRef: 'keys' } });
});

test.each([
  ['http', 'images.example/disk.img', 'must be a URL'],
  ['http', 'file:///etc/passwd', 'must be a URL'],
  ['http', 'https://me:hunter2@images.example/disk.img', 'spec.credentials'],
  ['registry', 'https://quay.io/containerdisks/fedora', 'must be an image'],
  ['registry', 'me:hunter2@quay.io/disk', 'must be an image'],
  ['s3', 's3://bucket/disk.img', 'names no endpoint'],
  ['s3', 'https://bucket.s3.amazonaws.com/disk.img', 'region'],
  ['s3', 'https://minio.example/bucket', 'a bucket and an object'],
  ['gcs', 'gs://bucket/', 'a bucket and an object'],
])('refuses %s %j without quoting it', (type, given, why) => {
  expect(outcome(type, given)).toEqual({ field: `spec.${type}.url`, message: expect.stringContaining(why) });
  expect(JSON.stringify(outcome(type, given))).not.toContain(given);
});

test('an S3 object without credentials is a plain download', () => {
  expect(imageSourceOf({ s3: { url: PATH_STYLE } }, 'home')).toEqual(E.right({ http: { url: PATH_STYLE } }));
});

test("a claim is in the Image's namespace unless it names another", () => {
  expect(imageSourceOf({ pvc: { name: 'a' } }, 'home')).toEqual(E.right({ pvc: { name: 'a', namespace: 'home' } }));
  const pvc = { name: 'a', namespace: 'catalogue' };
  expect(imageSourceOf({ pvc }, 'home')).toEqual(E.right({ pvc }));
});

test('a URL that was accepted is accepted again as it is, and no message quotes one', async () => {
  const scheme = fc.constantFrom('https://', 'HTTP://', 'gs://', 'docker://', ' https://', '');
  const host = fc.constantFrom('example.com', 'b.s3.eu-west-1.amazonaws.com', 'u:hunter2@h', '[::1]:5000', 'xn--', '');
  const path = fc.string({
    unit: fc.constantFrom('/a', '/', ':1', '..', ' ', '%', '?hunter2', '\\', '\n'),
    maxLength: 4,
  });
  const types = fc.constantFrom('http', 'registry', 's3', 'gcs');
  const property = fc.property(types, fc.tuple(scheme, host, path), (type, parts) => {
    const read = (url) => imageSourceOf({ [type]: { url }, credentials: 'keys' }, 'home');
    const source = read(parts.join(''));
    expect(E.flatMap(source, (accepted) => read(accepted[type].url))).toEqual(source);
    expect(source.left?.message ?? '').not.toContain('hunter2');
  });
  await fc.assert(property, { seed: 9, numRuns: 1000 });
});
