import { chmodSync } from 'node:fs';
import { withScratchDir } from './files.ts';
import { run, type Command } from './run.ts';

/** Runs a command so that none of its mounts, processes or temporary files outlives it, however it ends. */
export const runContained = (command: Command): Promise<string> =>
  withScratchDir((scratch) => {
    // apt downloads as a user of its own.
    chmodSync(scratch, 0o755);
    return run(['unshare', '--mount', '--pid', '--mount-proc', '--kill-child', ...command], {
      env: { TMPDIR: scratch },
      stopSignal: 'SIGKILL',
    });
  });
