import { createHash, hash } from 'node:crypto';
import { messageOf } from '@keelson/reconcile-kit';
import { manifestKeyIn } from '../format/layout.ts';
import { MAX_MANIFEST_BYTES, type StoredDisk } from '../format/manifest.ts';
import { BACKUP_CORRUPT, type Work } from '../format/protocol.ts';
import { sum } from '../shared/sum.ts';
import { permanent, TransferError } from './errors.ts';
import { readToEnd } from './resumable.ts';
import type { Session } from './session.ts';
import { unpack } from './unpack.ts';

type Verification = NonNullable<Work['verify']>;

/** Reads a backup back, and throws `BackupCorrupt` at the first difference from what was recorded. */
export async function verify(work: Verification, session: Session): Promise<void> {
  const { folder, disks, thorough } = work;
  // Read first in any case: unlike a HEAD, its errors tell a wrong key or bucket from a missing object.
  const key = manifestKeyIn(folder);
  const manifest = await session.store.readText(key, MAX_MANIFEST_BYTES);
  if (thorough && hash('sha256', manifest ?? '') !== thorough.manifestSha256)
    throw permanent(BACKUP_CORRUPT, `${key} ${manifest === undefined ? 'is missing' : 'has been changed'}`);

  const bytesTotal = sum(disks.map(({ sizeBytes }) => sizeBytes));
  let bytesDone = 0;
  for (const disk of disks) {
    const problem = await problemOf(disk, work, session, (bytes) => {
      bytesDone += bytes;
      session.progress({ bytesDone, bytesTotal });
    });
    if (problem)
      throw permanent(BACKUP_CORRUPT, `volume ${disk.volumeNames.join(', ')}: ${folder}${disk.file} ${problem}`);
  }
}

async function problemOf(
  disk: StoredDisk,
  { folder, compression, thorough }: Verification,
  { store, circumstances }: Session,
  onRead: (bytes: number) => void,
): Promise<string | undefined> {
  const object = await store.open(folder + disk.file);
  if (!object) return 'is missing';
  if (object.size !== disk.sizeBytes) return `has ${object.size} bytes, and ${disk.sizeBytes} were written`;

  const storedHash = createHash('sha256');
  const note = (chunk: Buffer): void => {
    storedHash.update(chunk);
    onRead(chunk.length);
  };
  const chunks = readToEnd(object, 0, circumstances);
  if (thorough) {
    const rawHash = createHash('sha256');
    try {
      await unpack(compression, tapped(chunks, note), (raw) => rawHash.update(raw));
    } catch (error) {
      circumstances.signal.throwIfAborted();
      if (error instanceof TransferError) throw error;
      return `cannot be unpacked: ${messageOf(error)}`;
    }
    if (rawHash.digest('hex') !== disk.sha256) return 'unpacks to a disk with another SHA-256 than was recorded';
  } else for await (const chunk of chunks) note(chunk);
  return storedHash.digest('hex') === disk.objectSha256 ? undefined : 'has another SHA-256 than was recorded';
}

async function* tapped(chunks: AsyncIterable<Buffer>, see: (chunk: Buffer) => void): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    see(chunk);
    yield chunk;
  }
}
