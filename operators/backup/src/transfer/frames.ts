import type { Hash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { BLOCK_BYTES, type Codec } from './codecs.ts';
import { permanent, type Circumstances } from './errors.ts';
import { readToEnd, type RangedSource } from './resumable.ts';
import { formatMistakenFor } from './signatures.ts';

/** A place in the raw disk, with the hash of everything before it. Copy the hash before using it. */
export interface RawPosition {
  readonly offset: number;
  readonly hash: Hash;
}

export interface Frame {
  readonly bytes: Buffer;
  readonly end: RawPosition;
}

/** More than the cores, so that none idles while the main thread reads; bounded for memory's sake. */
export const BLOCKS_IN_FLIGHT = Math.min(availableParallelism() + 2, 10);
const ZEROS = Buffer.alloc(BLOCK_BYTES);

/** Cuts chunks into blocks. Each is taken from `spare` if possible, and the caller may return it there. */
async function* blocksOf(chunks: AsyncIterable<Buffer>, spare: Buffer[]): AsyncGenerator<Buffer> {
  let block: Buffer | undefined;
  let filled = 0;
  for await (const chunk of chunks) {
    for (let used = 0; used < chunk.length; ) {
      block ??= spare.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
      const copied = chunk.copy(block, filled, used);
      used += copied;
      filled += copied;
      if (filled < BLOCK_BYTES) continue;
      yield block;
      [block, filled] = [undefined, 0];
    }
  }
  if (block) yield block.subarray(0, filled);
}

/** The disk from `start` on, as compressed frames in order. Blocks are compressed side by side on the thread pool. */
export async function* framesOf(
  disk: RangedSource,
  start: RawPosition,
  codec: Codec,
  circumstances: Circumstances,
): AsyncGenerator<Frame> {
  const hash = start.hash.copy();
  const spare: Buffer[] = [];
  const inFlight: Promise<Frame>[] = [];
  let zeroFrame: Buffer | undefined;
  let { offset } = start;

  const compress = async (block: Buffer, end: RawPosition): Promise<Frame> => {
    const bytes = block.equals(ZEROS) ? (zeroFrame ??= codec.compressTightly(ZEROS)) : await codec.compress(block);
    spare.push(block);
    return { bytes, end };
  };

  for await (const block of blocksOf(readToEnd(disk, offset, circumstances), spare)) {
    if (offset === 0) refuseDisguised(disk, block);
    offset += block.length;
    const frame = compress(block, { offset, hash: hash.update(block).copy() });
    // Its failure is reported when its turn comes.
    frame.catch(() => undefined);
    inFlight.push(frame);
    if (inFlight.length >= BLOCKS_IN_FLIGHT) yield* inFlight.splice(0, 1);
  }
  yield* inFlight;
}

function refuseDisguised({ name }: RangedSource, firstBlock: Buffer): void {
  const format = formatMistakenFor(firstBlock);
  if (format === undefined) return;
  throw permanent(
    'DiskNotRestorable',
    `${name} begins like a ${format} file, so CDI would convert it and restore other bytes; keep that file on a file system or in a partition`,
  );
}
