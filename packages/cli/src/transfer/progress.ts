import type { VMBackup, VMRestore } from '@keelson/api/backup';
import { oneLine } from '../terminal.ts';

export type Transfer = VMBackup | VMRestore;

const BAR_WIDTH = 24;
const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export function bytes(count: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${(count / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power]}`;
}

export function progressLine({ status }: Transfer): string {
  const { stage, percent, bytesDone, bytesTotal } = status?.progress ?? {};
  const step = stage ?? status?.phase ?? 'Pending';
  if (percent === undefined) return `${step}: ${status?.message || 'waiting for the backup operator'}`;
  const filled = Math.floor((percent * BAR_WIDTH) / 100);
  const amount = bytesDone !== undefined && bytesTotal ? `  ${bytes(bytesDone)} of ${bytes(bytesTotal)}` : '';
  return `${step} [${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)}] ${String(percent).padStart(3)}%${amount}`;
}

interface Screen {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string): unknown;
}

/** One line that is redrawn on a terminal. A log gets a new line for each step and each tenth of the way. */
export class ProgressDisplay {
  readonly #screen: Screen;
  readonly #redraws: boolean;
  #shown: string | undefined;

  constructor(screen: Screen, term = process.env['TERM']) {
    this.#screen = screen;
    this.#redraws = screen.isTTY === true && term !== 'dumb';
  }

  show(transfer: Transfer): void {
    const line = oneLine(progressLine(transfer));
    const { stage, percent } = transfer.status?.progress ?? {};
    const milestone = this.#redraws || percent === undefined ? line : `${stage} ${Math.floor(percent / 10)}`;
    if (milestone === this.#shown) return;
    this.#shown = milestone;
    // A line that wrapped could not be drawn over.
    this.#screen.write(this.#redraws ? `\r\x1b[K${line.slice(0, (this.#screen.columns || 80) - 1)}` : `${line}\n`);
  }

  clear(): void {
    if (this.#redraws) this.#screen.write('\r\x1b[K');
  }
}
