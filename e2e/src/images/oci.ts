import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratchDir, writeAtomically } from '../system/files.ts';
import { withLock } from '../system/lock.ts';
import { run } from '../system/run.ts';
import type { BuiltImage } from './build.ts';
import { buildahCommand, imageCache } from './buildah.ts';

/** An image as a registry serves it: a manifest and its blobs, each named by its `sha256:` digest. */
export interface OciImage {
  readonly manifest: string;
  readonly blobs: readonly string[];
}

export const blobPath = (digest: string): string => imageCache('oci/blobs', ...digest.split(':'));

const writeBlobs = (image: BuiltImage): Promise<string> =>
  withScratchDir(async (scratch) => {
    const digestFile = join(scratch, 'digest');
    // Uncompressed, a layer that is already there is recognised and skipped, and nodes unpack it sooner.
    const options = ['--disable-compression', '--digestfile', digestFile];
    await run(buildahCommand('push', ...options, image.ref, `oci:${imageCache('oci')}:${image.name}`));
    return readFileSync(digestFile, 'utf8').trim();
  });

export const exportImage = async (image: BuiltImage): Promise<OciImage> => {
  const record = imageCache('manifests', `${image.name}-${image.digest}`);
  if (!existsSync(record)) {
    await withLock(imageCache('locks/oci'), 'the image cache', async () =>
      writeAtomically(record, await writeBlobs(image)),
    );
  }
  const manifest = readFileSync(record, 'utf8');
  const { config, layers } = JSON.parse(readFileSync(blobPath(manifest), 'utf8')) as {
    config: { digest: string };
    layers: { digest: string }[];
  };
  return { manifest, blobs: [manifest, config.digest, ...layers.map(({ digest }) => digest)] };
};
