import { MANIFEST_KEY } from '@keelson/api/backup';
import { manifestKeyIn } from '../format/layout.ts';
import { MAX_MANIFEST_BYTES } from '../format/manifest.ts';
import type { Listing, Work } from '../format/protocol.ts';
import { permanent, TransferError } from './errors.ts';
import { BUCKET_NOT_FOUND, unless } from './store-errors.ts';
import type { Store } from './store.ts';

/** A page travels as one line of the Job's log, which the kubelet rotates at 10 MiB. */
const PAGE = { manifests: 250, bytes: 2 * 2 ** 20 };

export async function fetchManifest(store: Store, key: string): Promise<string> {
  const text = await store.readText(key, MAX_MANIFEST_BYTES);
  if (text === undefined) throw permanent('BackupNotFound', `the bucket has no ${key}`);
  return text;
}

/** One page of the manifests under a prefix. Of backups with one name, the newest comes first. */
export async function list(store: Store, { prefix, cursor }: NonNullable<Work['list']>, page = PAGE): Promise<Listing> {
  const keys: string[] = [];
  for await (const key of store.keys(prefix)) {
    // Deeper keys belong to another location, whose prefix begins like this namespace's folder.
    const ours = MANIFEST_KEY.test(key) && key.slice(prefix.length).split('/').length === 3;
    if (ours && (cursor === undefined || key < cursor)) keys.push(key);
  }
  const manifests: { key: string; text: string }[] = [];
  const problems: string[] = [];
  let bytes = 0;
  for (const [index, key] of keys.sort().reverse().entries()) {
    if (index >= page.manifests || bytes >= page.bytes) return { manifests, problems, cursor: keys[index - 1] };
    try {
      const text = await store.readText(key, MAX_MANIFEST_BYTES);
      if (text !== undefined) manifests.push({ key, text });
      bytes += text?.length ?? 0;
    } catch (error) {
      if (!(error instanceof TransferError && error.permanent)) throw error;
      problems.push(error.message);
    }
  }
  return { manifests, problems };
}

/** Removes one backup. The manifest goes first, so that what is left never looks whole. */
export async function remove(store: Store, { folder, diskKeys }: NonNullable<Work['remove']>): Promise<void> {
  const manifestKey = manifestKeyIn(folder);
  if (!MANIFEST_KEY.test(manifestKey)) throw permanent('InvalidTask', `${folder} is not the folder of one backup`);
  const removeAll = async (): Promise<void> => {
    await store.remove(manifestKey);
    for (const key of diskKeys) await store.abortUploadsOf(key);
    for await (const key of store.keys(folder)) await store.remove(key);
  };
  await unless(BUCKET_NOT_FOUND, removeAll());
}
