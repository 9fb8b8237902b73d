/** What CDI looks for at the start of an image, also after unpacking it. */
const SIGNATURES: readonly (readonly [format: string, offset: number, hex: string])[] = [
  ['gzip', 0, '1f8b'],
  ['zstd', 0, '28b52ffd'],
  ['xz', 0, 'fd377a585a00'],
  ['qcow2', 0, '514649fb'],
  ['vmdk', 0, '4b444d56'],
  ['vdi', 0x40, '7f10dabe'],
  ['vhd', 0, '636f6e6563746978'],
  ['vhdx', 0, '7668647866696c65'],
];

/** The format that CDI would take this raw disk for, and so convert it from. */
export function formatMistakenFor(firstBlock: Buffer): string | undefined {
  return SIGNATURES.find(([, offset, hex]) => firstBlock.toString('hex', offset, offset + hex.length / 2) === hex)?.[0];
}
