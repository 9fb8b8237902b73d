import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { say } from './progress.ts';
import { interruptionSignal } from './run.ts';

export type Release = () => void;

/** Takes a lock shared between processes. Unless released, it is held until the process `owner` ends. */
export const acquireLock = async (file: string, what: string, owner: number = process.pid): Promise<Release> => {
  mkdirSync(dirname(file), { recursive: true });
  const hold = ['sh', '-c', `echo held; exec tail --pid=${owner} --follow /dev/null`];
  // Detached, because the owner may go on after Ctrl-C to clean up.
  const holder = spawn('flock', ['--no-fork', file, ...hold], { detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const release = (): void => void holder.kill();
  const notice = setTimeout(() => say(`  Waiting for a turn at ${what} ...`), 2000);
  try {
    await Promise.race([
      once(holder.stdout, 'data', { signal: interruptionSignal() }),
      once(holder, 'exit').then(() => Promise.reject(new Error(`Could not lock ${file}.`))),
    ]);
    return release;
  } catch (error) {
    release();
    throw error;
  } finally {
    clearTimeout(notice);
  }
};

export const withLock = async <A>(file: string, what: string, work: () => Promise<A>): Promise<A> => {
  const release = await acquireLock(file, what);
  try {
    return await work();
  } finally {
    release();
  }
};
