import { execFile } from 'node:child_process';
import * as E from 'fp-ts/lib/Either.js';
import type * as t from 'io-ts';

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program without a shell. It never rejects: a program that cannot start has an outcome too. */
export type Run = (command: readonly string[], options?: { readonly input?: string }) => Promise<Outcome>;

/** A value, or what the program said went wrong. */
export type Answer<A> = Promise<E.Either<string, A>>;

const DEADLINE_MS = 300_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

export const runLocally: Run = ([program = '', ...args], { input } = {}) =>
  new Promise((resolve) => {
    const limits = { timeout: DEADLINE_MS, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT_BYTES } as const;
    const child = execFile(program, args, limits, (error, stdout, stderr) => {
      if (error === null) resolve({ code: 0, stdout, stderr });
      else if (typeof error.code === 'number') resolve({ code: error.code, stdout, stderr });
      else resolve({ code: 127, stdout, stderr: `${program} did not finish: ${error.code ?? error.signal}` });
    });
    // A program may exit without reading its input; its exit code tells the rest.
    child.stdin?.on('error', () => undefined).end(input);
  });

/** Runs everything in a network namespace made by `ip netns add`. */
export const inNamespace =
  (run: Run, namespace: string): Run =>
  (command, options) =>
    run(['nsenter', `--net=/run/netns/${namespace}`, ...command], options);

export const oneLine = (text: string): string => text.trim().replaceAll(/\s+/g, ' ');

export async function output(run: Run, command: readonly string[], options?: { input?: string }): Answer<string> {
  const { code, stdout, stderr } = await run(command, options);
  return code === 0
    ? E.right(stdout)
    : E.left(`${command.join(' ')}: ${oneLine(stderr) || oneLine(stdout) || `exit code ${code}`}`);
}

function decodeOutput<A>(source: string, text: string, codec: t.Decoder<unknown, A>): E.Either<string, A> {
  const json = E.tryCatch(
    (): unknown => JSON.parse(text),
    () => `${source} did not print JSON: ${oneLine(text.slice(0, 200))}`,
  );
  const unexpected = ([error]: t.Errors): string =>
    `${source} printed an unexpected value at ${error?.context.map(({ key }) => key).join('/')}`;
  return E.flatMap(json, (value) => E.mapLeft(unexpected)(codec.decode(value)));
}

export async function jsonOutput<A>(run: Run, command: readonly string[], codec: t.Decoder<unknown, A>): Answer<A> {
  return E.flatMap(await output(run, command), (text) => decodeOutput(command.join(' '), text, codec));
}
