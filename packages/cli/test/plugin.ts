import { execFile } from 'node:child_process';
import { buildPlugin } from '@keelson/devtools';

const program = await buildPlugin();

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

interface Streams {
  readonly input?: string;
  readonly onStderr?: (text: string) => void;
}

/** Runs the real bundle, with no kubeconfig but the one that it is given. */
export function keelson(
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
  { input = '', onStderr }: Streams = {},
): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [program, ...args],
      { env: { HOME: '/nonexistent', ...env } },
      (_, stdout, stderr) => resolve({ code: child.exitCode ?? -1, stdout, stderr }),
    );
    if (onStderr) child.stderr?.on('data', onStderr);
    child.stdin?.on('error', () => undefined).end(input);
  });
}
