import { BLOCK_BYTES, MAX_FRAME_BYTES, MIB } from './codecs.ts';

export const MAX_DISK_BYTES = 5 * 2 ** 40;

export interface PartLimits {
  /** How many parts an object may have. */
  readonly parts: number;
  /** How many of them may be held in memory, when that is not enough for the worst case. */
  readonly heldParts: number;
  readonly smallestBytes: number;
  readonly largestHeldBytes: number;
}

export const S3_PART_LIMITS: PartLimits = {
  parts: 10_000,
  heldParts: 8000,
  smallestBytes: 8 * MIB,
  largestHeldBytes: 20 * MIB,
};

const MEMORY_FOR_PARTS = 60 * MIB;
const MAX_BUFFERS = 5;

/**
 * Parts are held in memory, where they can be sent side by side and sent again. That carries only so much, so an
 * object that turns out larger continues in parts that are streamed.
 */
export interface PartPlan {
  readonly heldBytes: number;
  readonly heldParts: number;
  readonly buffers: number;
  /** The size of the streamed parts, given how much of the disk is left for them. */
  streamedBytes(this: void, rawBytesLeft: number): number;
}

/** Counts one more frame, for what is left of the previous one. */
export function largestObjectFor(rawBytes: number): number {
  return (Math.ceil(rawBytes / BLOCK_BYTES) + 1) * MAX_FRAME_BYTES;
}

export function planParts(rawBytes: number, limits: PartLimits): PartPlan {
  const sizeFor = (bytes: number, parts: number): number =>
    Math.max(limits.smallestBytes, Math.ceil(largestObjectFor(bytes) / parts / MIB) * MIB);
  const needed = sizeFor(rawBytes, limits.parts);
  const heldBytes = Math.min(needed, limits.largestHeldBytes);
  return {
    heldBytes,
    heldParts: needed === heldBytes ? limits.parts : limits.heldParts,
    buffers: Math.min(MAX_BUFFERS, Math.floor(MEMORY_FOR_PARTS / heldBytes)),
    // One part is kept for filler that runs over.
    streamedBytes: (rawBytesLeft) => sizeFor(rawBytesLeft, limits.parts - limits.heldParts - 1),
  };
}
