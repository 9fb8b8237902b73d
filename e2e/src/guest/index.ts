import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bundle } from '@keelson/devtools';
import { cacheDir, repoRoot } from '../paths.ts';
import { currentSession } from '../providers/target.ts';
import { withScratchDir } from '../system/files.ts';
import { acquireLock } from '../system/lock.ts';
import { lastLines, run } from '../system/run.ts';
import { bootCommand, consoleFile, type GuestMode } from './boot.ts';
import { Machine } from './machine.ts';
import { Session } from './session.ts';

export type { Machine } from './machine.ts';
export type { GuestProcess } from './session.ts';

/** The router image on a kernel that has VRFs. Start one in `beforeAll`, and stop it in `afterAll`. */
export interface Guest {
  readonly mode: GuestMode;
  machine(name: string): Promise<Machine>;
  /** Copies a file or folder, named from the repository's root, to /shared/`name`, and returns that path. */
  share(path: string, name: string): string;
  /** Bundles a TypeScript program likewise, for `node` to run. */
  shareProgram(entryPoint: string, name: string): Promise<string>;
  stop(): Promise<void>;
}

const BOOT_DEADLINE_MS = 600_000;

/** In a child process, because it downloads packages and a suite's own network has no route out. */
function prepare(): Promise<{ mode: GuestMode; image: string }> {
  const { target } = currentSession();
  if (target.provider !== 'lab')
    throw new Error('The guest needs root, as the lab has. Declare the test with labTest.');
  return withScratchDir(async (scratch) => {
    const result = join(scratch, 'prepared.json');
    const program = [process.execPath, join(repoRoot, 'e2e/src/guest/prepare-main.ts'), result];
    await run(['nsenter', `--net=${target.outerNetwork}`, ...program], { show: true });
    return JSON.parse(readFileSync(result, 'utf8')) as { mode: GuestMode; image: string };
  });
}

export async function startGuest(): Promise<Guest> {
  const { mode, image } = await prepare();
  const scratch = mkdtempSync(join(tmpdir(), 'keelson-guest-'));
  const folders = { image, scratch, shared: join(scratch, 'shared') };
  mkdirSync(folders.shared);
  await bundle(join(repoRoot, 'e2e/src/guest/daemon-main.ts'), join(folders.shared, 'daemon.mjs'));

  // Two emulators on a small machine starve each other until BFD sessions drop.
  const release = mode === 'qemu' ? await acquireLock(join(cacheDir(), 'guest.lock'), 'the guest') : undefined;
  // In a session of its own, it does not end halfway through a Ctrl-C. The kernel ends it with this process.
  const child = spawn('setpriv', ['--pdeathsig', 'KILL', ...bootCommand(mode, folders)], { detached: true });
  const closed = once(child, 'close');
  let complaints = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaints += text));
  const session = new Session(child);
  const stop = async (): Promise<void> => {
    child.kill('SIGKILL');
    await closed;
    release?.();
    rmSync(scratch, { recursive: true, force: true });
  };

  const deadline = setTimeout(() => child.kill('SIGKILL'), BOOT_DEADLINE_MS);
  const booted = await session.ready;
  clearTimeout(deadline);
  if (!booted) {
    const screen = existsSync(consoleFile(folders)) ? readFileSync(consoleFile(folders), 'utf8') : '';
    await stop();
    throw new Error(`The ${mode} guest did not start.\n${lastLines(screen + complaints, 40)}`);
  }

  return {
    mode,
    machine: (name) => Machine.create(session, name),
    share: (path, name) => {
      cpSync(resolve(repoRoot, path), join(folders.shared, name), { recursive: true, dereference: true });
      return `/shared/${name}`;
    },
    shareProgram: async (entryPoint, name) => {
      await bundle(resolve(repoRoot, entryPoint), join(folders.shared, name));
      return `/shared/${name}`;
    },
    stop,
  };
}
