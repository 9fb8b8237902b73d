import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { sampleDisk } from '@keelson/testing/kubevirt';
import * as fc from 'fast-check';
import { BLOCK_BYTES, CODECS, compressInPlace, MAX_FRAME_BYTES, MIB } from './codecs.ts';
import { largestObjectFor, MAX_DISK_BYTES, planParts, S3_PART_LIMITS } from './part-plan.ts';

test("any disk fits S3's 10,000 parts of 5 MiB to 5 GiB, in bounded memory, even if nothing compresses", async () => {
  const sizes = fc.oneof(fc.integer({ min: 1, max: 2 ** 38 }), fc.integer({ min: 1, max: MAX_DISK_BYTES }));
  await fc.assert(
    fc.property(sizes, (rawBytes) => {
      const { heldBytes, heldParts, buffers, streamedBytes } = planParts(rawBytes, S3_PART_LIMITS);
      expect(heldBytes).toBeGreaterThanOrEqual(5 * MIB);
      expect(buffers).toBeGreaterThan(1);
      expect(heldBytes * buffers).toBeLessThanOrEqual(64 * MIB);
      const overflows = largestObjectFor(rawBytes) > heldBytes * heldParts;
      const streamedParts = overflows ? Math.ceil(largestObjectFor(rawBytes) / streamedBytes(rawBytes)) + 1 : 0;
      expect(streamedBytes(rawBytes)).toBeLessThanOrEqual(5 * 1024 * MIB);
      expect(heldParts + streamedParts).toBeLessThanOrEqual(10_000);
    }),
    { seed: 5, examples: [[MAX_DISK_BYTES]] },
  );
});

test.each(['zstd', 'gzip'] as const)(
  'in %s, noise stays within a frame, and filler unpacks to nothing',
  async (name) => {
    const codec = CODECS[name];
    const compress = (block: Buffer) => compressInPlace(codec, Buffer.concat([block], MAX_FRAME_BYTES), block.length);
    expect((await compress(sampleDisk('noise', 6).subarray(BLOCK_BYTES, 2 * BLOCK_BYTES))).length).toBeLessThan(
      MAX_FRAME_BYTES,
    );
    const fillers = [1, 26, 27, 65_535, 10 * MIB].map((bytes) => codec.filler(bytes));
    const input = Buffer.concat([await compress(Buffer.from('a')), ...fillers, await compress(Buffer.from('b'))]);
    expect(execFileSync(name, ['-d'], { input }).toString()).toBe('ab');
  },
);
