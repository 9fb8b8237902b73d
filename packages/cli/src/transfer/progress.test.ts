import { expect, test } from '@jest/globals';
import { ProgressDisplay } from './progress.ts';
import { timedName } from './run.ts';

function shown(isTTY: boolean, columns: number, percents: number[]) {
  const writes = [];
  const display = new ProgressDisplay({ isTTY, columns, write: (text) => writes.push(text) }, 'xterm');
  for (const percent of percents) {
    const progress = { stage: 'Uploading', percent, bytesDone: percent * 2 ** 20, bytesTotal: 100 * 2 ** 20 };
    display.show({ status: { progress } });
  }
  return writes;
}

test('a terminal gets one line, redrawn and never wrapped', () => {
  expect(shown(true, 80, [50, 50, 51])).toEqual([
    '\r\x1b[KUploading [████████████░░░░░░░░░░░░]  50%  50.0 MiB of 100.0 MiB',
    '\r\x1b[KUploading [████████████░░░░░░░░░░░░]  51%  51.0 MiB of 100.0 MiB',
  ]);
  expect(shown(true, 10, [50])).toEqual(['\r\x1b[KUploading']);
});

test('a log gets a line for each tenth', () => {
  expect(shown(false, 80, [1, 5, 12, 19, 100]).map((line) => /^Uploading .* (\d+)% .*\n$/.exec(line)[1])).toEqual([
    '1',
    '12',
    '100',
  ]);
});

test('a name made from the time is valid whatever the VM is called', () => {
  const now = new Date('2026-01-31T09:00:00Z');
  expect(timedName('web', now)).toBe('web-20260131-090000');
  expect(timedName(`${'a'.repeat(46)}.${'b'.repeat(99)}`, now)).toBe(`${'a'.repeat(46)}-20260131-090000`);
});
