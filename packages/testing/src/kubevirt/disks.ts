import { createCipheriv, createHash, hash } from 'node:crypto';
import { createReadStream, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const MIB = 2 ** 20;

/** The contents of claims and of their snapshots, as files. */
export class Disks {
  readonly #folder = mkdtempSync(join(tmpdir(), 'keelson-disks-'));

  /** `owner` is a namespace, or the UID of a snapshot. */
  path(owner: string, claim: string): string {
    mkdirSync(join(this.#folder, owner), { recursive: true });
    return join(this.#folder, owner, claim);
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

export async function sha256Of(path: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(path), digest);
  return digest.digest('hex');
}

/** Text, then noise, then zeros, a third each. The same seed gives the same bytes. */
export function sampleDisk(seed: string, mebibytes: number): Buffer {
  const disk = Buffer.alloc(mebibytes * MIB);
  const third = Math.floor(disk.length / 3);
  const noise = createCipheriv('aes-256-ctr', hash('sha256', seed, 'buffer'), Buffer.alloc(16));
  disk.fill(`a line of ${seed}\n`, 0, third);
  noise.update(disk.subarray(third, 2 * third)).copy(disk, third);
  return disk;
}
