import { isDeleting, isReady, type Body, type Draft, type Kind } from '@keelson/api';
import { ApiError, pause, type Client } from '@keelson/reconcile-kit';
import { Option, type Command } from 'commander';
import { EXIT, outputOption, type ExitCode, type GlobalFlags } from '../command.ts';
import { FORMATS, oneLine, report, warn, type Format } from '../terminal.ts';
import { parseDuration } from './duration.ts';
import { ProgressDisplay, type Transfer } from './progress.ts';

export interface TransferFlags extends GlobalFlags {
  readonly name?: string;
  readonly wait?: boolean;
  /** In milliseconds; 0 for none. */
  readonly timeout?: number;
  readonly dryRun?: boolean;
  readonly output: Format;
}

const POLL_MS = 1000;

export function withTransferOptions(command: Command): Command {
  return command
    .option('--name <name>', 'the name of the new object (default: made from the time)')
    .option('--wait', 'show progress until it ends, and exit with 1 if it fails')
    .addOption(
      new Option('--timeout <duration>', 'wait, but for no longer than this, such as 90s or 1h30m')
        .argParser(parseDuration)
        .implies({ wait: true }),
    )
    .option('--dry-run', 'have the API server check the object without storing it')
    .addOption(outputOption(...FORMATS));
}

/** `web-20260131-090000`, within the 63 characters of a label value. */
export function timedName(base: string, now = new Date()): string {
  const time = now
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '-');
  return `${base.slice(0, 62 - time.length).replace(/[-.]+$/, '')}-${time}`;
}

/** Creates the object, and follows it if asked. `conclusion` says what a finished one has produced. */
export async function runTransfer<T extends Transfer>(
  client: Client,
  draft: Draft<T, Body>,
  flags: TransferFlags,
  conclusion: (done: T) => readonly string[],
): Promise<ExitCode> {
  const created = await client.create(draft, { dryRun: flags.dryRun });
  const { name, namespace } = created.metadata;
  const reference = `${draft.kind.kind.toLowerCase()}/${name}`;
  const announcement = `${reference} created${flags.dryRun ? ' (server dry run)' : ''}`;
  const waits = flags.wait && !flags.dryRun;
  if (!waits || flags.output === 'text') report(flags.output, created, () => [announcement]);
  if (!waits) return EXIT.fine;

  const { last, problem } = await follow(client, draft.kind, created, flags.timeout);
  report(flags.output, last, () => (problem ? [] : conclusion(last).map(oneLine)));
  if (!problem) return EXIT.fine;
  warn(`error: ${reference} ${problem}`);
  warn(`For more: kubectl keelson status ${reference} -n ${namespace}`);
  return EXIT.foundProblems;
}

async function follow<T extends Transfer>(
  client: Client,
  kind: Kind<T>,
  created: T,
  timeoutMs = 0,
): Promise<{ last: T; problem?: string }> {
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort();
  const deadline = timeoutMs > 0 ? performance.now() + timeoutMs : Infinity;
  const display = new ProgressDisplay(process.stderr);
  process.once('SIGINT', interrupt);
  try {
    for (let last = created; ;) {
      if (isReady(last)) return { last };
      if (last.status?.phase === 'Failed') return { last, problem: `failed: ${last.status.message}` };
      if (interrupted.signal.aborted || performance.now() >= deadline)
        return {
          last,
          problem: `has not finished, and carries on in the cluster: ${last.status?.message ?? 'no operator has seen it yet'}`,
        };
      display.show(last);
      await pause(Math.max(0, Math.min(POLL_MS, deadline - performance.now())), interrupted.signal);
      const next = await client
        .get(kind, created.metadata)
        .catch((error: unknown) => (isPassing(error) ? last : Promise.reject(error)));
      if (next?.metadata.uid !== created.metadata.uid || isDeleting(next)) return { last, problem: 'was deleted' };
      last = next;
    }
  } finally {
    process.off('SIGINT', interrupt);
    display.clear();
  }
}

/** A transfer can take hours, and outlasts a restart of the API server. */
function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.code === 0 || error.code === 429 || error.code >= 500);
}
