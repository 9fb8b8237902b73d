import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';

const SETPRIV = '/usr/bin/setpriv';
const MAX_OUTPUT_LINES = 5000;

/** A program that a test started, and that does not outlive it. */
export class Process {
  readonly name: string;
  /** The last lines of standard output and standard error. */
  readonly lines: string[] = [];
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  readonly #child: ChildProcess;
  #running = true;

  constructor(command: string, args: readonly string[], env: NodeJS.ProcessEnv = {}, onLine?: (line: string) => void) {
    this.name = command;
    // Where it can, the kernel ends the child even if the test runner is killed.
    const [file, argv] = existsSync(SETPRIV) ? [SETPRIV, ['--pdeathsig', 'KILL', command, ...args]] : [command, args];
    this.#child = spawn(file, argv, { env: { PATH: process.env['PATH'], ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      let partial = '';
      stream?.setEncoding('utf8').on('data', (chunk: string) => {
        const lines = (partial + chunk).split('\n');
        partial = lines.pop() ?? '';
        this.lines.push(...lines);
        if (this.lines.length > 2 * MAX_OUTPUT_LINES) this.lines.splice(0, MAX_OUTPUT_LINES);
        for (const line of lines) onLine?.(line);
      });
    }
    this.#child.on('error', (error) => this.lines.push(`${command}: ${error.message}`));
    this.exited = new Promise((resolve) =>
      this.#child.on('close', (code) => {
        this.#running = false;
        resolve(code);
      }),
    );
  }

  get pid(): number {
    return this.#child.pid ?? -1;
  }

  get running(): boolean {
    return this.#running;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.signal(signal);
    return this.exited;
  }

  /** Settles as `work` does, or fails with the program's last words if it exits first. */
  async whileRunning<A>(work: (signal: AbortSignal) => Promise<A>): Promise<A> {
    const gone = new AbortController();
    void this.exited.then((code) =>
      gone.abort(new Error(`${this.name} exited with ${code}:\n${this.lines.slice(-15).join('\n')}`)),
    );
    return work(gone.signal);
  }
}

/** Runs a command to its end, and gives its output. Failure throws what it printed. It sees no ambient kubeconfig. */
export function run(
  command: string,
  args: readonly string[],
  options: { readonly input?: string; readonly env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  const env = { PATH: process.env['PATH'], HOME: '/nonexistent', KUBECONFIG: '/nonexistent', ...options.env };
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { env, maxBuffer: 256 * 1024 * 1024 }, (error, stdout, stderr) =>
      error ? reject(new Error(`${command} failed: ${stderr || stdout || error.message}`)) : resolve(stdout),
    );
    child.stdin?.on('error', () => undefined).end(options.input);
  });
}

/** From below the kernel's own range, so that no outgoing connection takes it before the server does. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(10_000, 30_000);
    const probe = createServer();
    const free = await new Promise<boolean>((resolve) => {
      probe.once('error', () => resolve(false)).listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
    });
    if (free) return port;
  }
}
