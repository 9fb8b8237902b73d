import { spawn } from 'node:child_process';

export type Command = readonly string[];

export interface RunOptions {
  readonly input?: string;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Passes the output through to the terminal instead of returning it. */
  readonly show?: boolean;
  /** How an interruption ends the command. */
  readonly stopSignal?: NodeJS.Signals;
}

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

const interruption = new AbortController();

/** Ends the commands in flight and refuses new ones, except inside `despiteInterruption`. */
export const interrupt = (): void => interruption.abort(new Error('Interrupted.'));

let cleaningUp = false;

export const despiteInterruption = async (cleanUp: () => Promise<void>): Promise<void> => {
  const before = cleaningUp;
  cleaningUp = true;
  try {
    await cleanUp();
  } finally {
    cleaningUp = before;
  }
};

/** What a long wait should also listen to. Clean-up is never interrupted. */
export const interruptionSignal = (): AbortSignal => (cleaningUp ? new AbortController().signal : interruption.signal);

/** Runs a command to its end, and returns how it went. */
export const attempt = ([program = '', ...args]: Command, options: RunOptions = {}): Promise<Outcome> =>
  new Promise((resolve, reject) => {
    const signal = interruptionSignal();
    signal.throwIfAborted();
    const output = options.show ? 'inherit' : 'pipe';
    const child = spawn(program, args, {
      cwd: options.cwd,
      env: { ...process.env, ...options.env },
      stdio: ['pipe', output, output],
      // Out of the terminal's process group, where a second Ctrl-C would cut the clean-up short.
      detached: cleaningUp,
    });
    const stop = (): void => void child.kill(options.stopSignal);
    signal.addEventListener('abort', stop);
    let stdout = '';
    let stderr = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (stdout += text));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    // A command may exit without reading its input; its exit code tells the rest.
    child.stdin?.on('error', () => undefined).end(options.input);
    child.on('error', (error) => (stderr += `${error.message}. Is ${program} installed and on PATH?`));
    child.on('close', (code) => {
      signal.removeEventListener('abort', stop);
      if (signal.aborted) reject(signal.reason as Error);
      else resolve({ code: code ?? 128, stdout, stderr });
    });
  });

export const lastLines = (text: string, count: number): string => text.trimEnd().split('\n').slice(-count).join('\n');

/** Runs a command and returns its output, or throws with the end of what it printed. */
export const run = async (command: Command, options: RunOptions = {}): Promise<string> => {
  const { code, stdout, stderr } = await attempt(command, options);
  if (code === 0) return stdout;
  const printed = [stdout, stderr].map((text) => lastLines(text, 25)).filter(Boolean);
  throw new Error([`Exit code ${code} from: ${command.join(' ')}`, ...printed].join('\n'));
};

export const succeeds = async (command: Command, options?: RunOptions): Promise<boolean> =>
  (await attempt(command, options)).code === 0;

export const lines = (text: string): string[] => text.split('\n').filter(Boolean);
