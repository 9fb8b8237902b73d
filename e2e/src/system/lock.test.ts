import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { withScratchDir } from './files.ts';
import { acquireLock, withLock } from './lock.ts';
import { succeeds } from './run.ts';

const isFree = (file: string) => succeeds(['flock', '--nonblock', file, 'true']);

test('a lock excludes others until it is released, or its owner dies', () =>
  withScratchDir(async (dir) => {
    const file = join(dir, 'lock');
    expect(await withLock(file, 'it', () => isFree(file))).toBe(false);

    const owner = spawn('cat');
    await acquireLock(file, 'it', owner.pid);
    expect(await isFree(file)).toBe(false);
    owner.kill('SIGKILL');
    expect(await withLock(file, 'it', () => Promise.resolve('taken over'))).toBe('taken over');
  }));
