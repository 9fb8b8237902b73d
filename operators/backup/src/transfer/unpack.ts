import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import * as zlib from 'node:zlib';
import type { Compression } from '@keelson/api/backup';
import { BLOCK_BYTES, MAX_FRAME_BYTES, ZSTD_SKIPPABLE_MAGIC } from './codecs.ts';

const ZSTD_MAGIC = 0xfd2fb528;
const RLE_BLOCK = 1;
const zstdDecompress = promisify(zlib.zstdDecompress);

/** Hands the raw disk to `consume`, piece by piece. Throws on anything that a stock reader would refuse. */
export async function unpack(
  compression: Compression,
  stored: AsyncIterable<Buffer>,
  consume: (raw: Buffer) => void,
): Promise<void> {
  if (compression === 'gzip') {
    return pipeline(stored, zlib.createGunzip({ chunkSize: BLOCK_BYTES / 4 }), async (raw: AsyncIterable<Buffer>) => {
      for await (const piece of raw) consume(piece);
    });
  }
  // Node's zstd stream drops what follows the first frame of a chunk, so each frame is unpacked alone.
  for await (const frame of zstdFrames(stored))
    consume(await zstdDecompress(frame, { chunkSize: MAX_FRAME_BYTES, maxOutputLength: BLOCK_BYTES }));
}

async function* zstdFrames(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const window = Buffer.allocUnsafeSlow(2 * MAX_FRAME_BYTES);
  let filled = 0;
  function* drain(): Generator<Buffer> {
    let start = 0;
    for (let length; (length = frameLength(window.subarray(start, filled))); start += length)
      if (window.readUInt32LE(start) === ZSTD_MAGIC) yield window.subarray(start, start + length);
    if (start === 0 && filled > 0) throw new Error('a frame is cut short or too long');
    window.copyWithin(0, start, filled);
    filled -= start;
  }
  for await (const chunk of chunks) {
    for (let used = 0; used < chunk.length;) {
      const copied = chunk.copy(window, filled, used);
      used += copied;
      filled += copied;
      if (filled === window.length) yield* drain();
    }
  }
  while (filled > 0) yield* drain();
}

/** The length of the frame at the start of `bytes` (RFC 8878), or undefined if it is not all there. */
function frameLength(bytes: Buffer): number | undefined {
  if (bytes.length < 8) return undefined;
  const within = (length: number): number | undefined => (length <= bytes.length ? length : undefined);
  const magic = bytes.readUInt32LE(0);
  if (magic === ZSTD_SKIPPABLE_MAGIC) return within(8 + bytes.readUInt32LE(4));
  if (magic !== ZSTD_MAGIC) throw new Error('a frame does not begin as zstd');

  const descriptor = bytes.readUInt8(4);
  const singleSegment = (descriptor >> 5) & 1;
  const contentSizeBytes = [singleSegment, 2, 4, 8][descriptor >> 6] ?? 0;
  const dictionaryBytes = [0, 1, 2, 4][descriptor & 3] ?? 0;
  const checksumBytes = descriptor & 4;
  for (let at = 5 + (1 - singleSegment) + dictionaryBytes + contentSizeBytes; at + 3 <= bytes.length;) {
    const header = bytes.readUIntLE(at, 3);
    at += 3 + (((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3);
    if (header & 1) return within(at + checksumBytes);
  }
  return undefined;
}
