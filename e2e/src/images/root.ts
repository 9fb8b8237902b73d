import { existsSync, renameSync, rmSync } from 'node:fs';
import { withLock } from '../system/lock.ts';
import { run } from '../system/run.ts';
import { buildImage } from './build.ts';
import { buildah, imageCache, storageOptions } from './buildah.ts';

// One script, because the mount lasts only as long as its namespace.
const copyOut = `
  image=$1 target=$2; shift 2
  container=$(buildah "$@" from --pull-never "$image")
  cp --archive "$(buildah "$@" mount "$container")" "$target"
  buildah "$@" rm "$container"`;

/** Builds an image with buildah and returns a cached folder of its files, which the caller must not change. */
export const imageRoot = async (name: string): Promise<string> => {
  const image = await buildImage(buildah, name);
  const root = imageCache('roots', `${name}-${image.digest}`);
  await withLock(`${root}.lock`, `the files of ${name}`, async () => {
    if (existsSync(root)) return;
    const draft = `${root}.draft`;
    rmSync(draft, { recursive: true, force: true });
    await run(['unshare', '--mount', 'sh', '-ec', copyOut, 'sh', image.ref, draft, ...storageOptions()]);
    renameSync(draft, root);
  });
  return root;
};
