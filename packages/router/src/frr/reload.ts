import { join } from 'node:path';
import * as E from 'fp-ts/lib/Either.js';
import { oneLine, output, type Answer, type Run } from '../command.ts';
import { readIfPresent, replaceFile } from '../files.ts';
import {
  describeStatements,
  difference,
  isEmpty,
  redact,
  steppingStone,
  withoutDefaults,
  type Statement,
} from './config.ts';

export interface ReloadFailure {
  /** Safe to log and to put in a status. */
  readonly message: string;
  /** The wanted lines that FRR would not take. */
  readonly refused: readonly Statement[];
  /** The lines that FRR would not drop, or added by itself. Both lists are empty when FRR is down. */
  readonly kept: readonly Statement[];
}

export type Reloaded = E.Either<ReloadFailure, 'unchanged' | 'reloaded'>;

const DAEMONS = ['mgmtd', 'zebra', 'bgpd', 'staticd', 'bfdd'];
const CONFIG_DIR = '/etc/frr';
/** start-frr makes this file once FRR holds its saved configuration. A reload before that would race with it. */
const STARTED_FILE = '/run/frr/started';

/** vtysh succeeds while any one daemon answers, and then prints only that daemon's share. */
export async function runningConfig(run: Run): Answer<string> {
  const printed = await output(run, ['vtysh', '-c', 'show daemons', '-c', 'show running-config']);
  if (E.isLeft(printed)) return E.left(`FRR is not running: ${redact(printed.left)}`);
  const [daemons = '', ...config] = printed.right.split('\n');
  const down = DAEMONS.filter((daemon) => !daemons.split(' ').includes(daemon));
  if (down.length > 0) return E.left(`FRR is not running ${down.join(', ')}`);
  return E.right(config.filter((line) => !/^(Building|Current) configuration/.test(line)).join('\n'));
}

/** Returns FRR's complaints. Its exit code is no guide: it may be 0 after a refusal, and 1 after a success. */
async function load(run: Run, config: string): Promise<string> {
  // Given any other file than its folder's frr.conf, frr-reload.py saves whatever state it ends in.
  const folder = join(CONFIG_DIR, 'candidate');
  await replaceFile(join(folder, 'vtysh.conf'), 'service integrated-vtysh-config\n');
  await replaceFile(join(folder, 'frr.conf'), `!\n${config}`);
  const options = ['--reload', '--stdout', '--log-level', 'warning', '--confdir', folder];
  const { stdout, stderr } = await run(['/usr/lib/frr/frr-reload.py', ...options, join(folder, 'frr.conf')]);
  const printed = `${stdout}\n${stderr}`;
  const complaints = printed.match(/% ?[A-Z].*/g) ?? [];
  return oneLine(redact([...new Set(complaints)].slice(0, 3).join(' ')));
}

async function change(run: Run, running: string, wanted: string): Promise<string> {
  const between = steppingStone(wanted, running);
  if (between !== undefined) await load(run, between);
  return load(run, wanted);
}

async function save(config: string): Promise<void> {
  const file = join(CONFIG_DIR, 'frr.conf');
  if ((await readIfPresent(file)) !== config) await replaceFile(file, config);
}

async function restore(run: Run, failed: string, previous: string): Promise<string> {
  await change(run, failed, previous);
  const running = await runningConfig(run);
  return E.isRight(running) && isEmpty(difference(previous, running.right))
    ? 'The last good configuration stays in force.'
    : 'The last good configuration could not be restored.';
}

const unavailable = (message: string): Reloaded => E.left({ message, refused: [], kept: [] });

/**
 * Makes FRR hold exactly `config`, or else what it held before. Only a configuration that was read back whole is saved
 * for FRR's next start. Write each line as `show running-config` prints it, indented under its section.
 */
export async function reloadFrr(run: Run, config: string): Promise<Reloaded> {
  const wanted = withoutDefaults(config);
  if ((await readIfPresent(STARTED_FILE)) === undefined) return unavailable('FRR is not running');
  const before = await runningConfig(run);
  if (E.isLeft(before)) return unavailable(before.left);
  if (isEmpty(difference(wanted, before.right))) {
    await save(wanted);
    return E.right('unchanged');
  }

  const complaints = await change(run, before.right, wanted);
  const after = await runningConfig(run);
  if (E.isLeft(after)) return unavailable(after.left);
  const { missing, extra } = difference(wanted, after.right);
  if (isEmpty({ missing, extra })) {
    await save(wanted);
    return E.right('reloaded');
  }

  const fault = missing.length > 0 ? `refused ${describeStatements(missing)}` : `kept ${describeStatements(extra)}`;
  const outcome = await restore(run, after.right, before.right);
  return E.left({
    message: `FRR ${fault}${complaints && ` (${complaints})`}. ${outcome}`,
    refused: missing,
    kept: extra,
  });
}
