import { styleText } from 'node:util';
import type { Cluster } from '../harness/cluster.ts';
import { waitUntil } from '../system/wait.ts';

const print = (text: string): void => void process.stdout.write(`${text}\n`);

const elapsed = (): string => {
  const seconds = Math.round(process.uptime());
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
};

export const heading = (text: string): void =>
  print(`\n${styleText('bold', text)} ${styleText('dim', `(${elapsed()})`)}`);

export const narrate = (text: string): void => print(`  ${text}`);

export const quote = (text: string): void => print(text.trimEnd().replaceAll(/^(?=.)/gm, '    '));

export const command = (text: string): void => print(`\n  ${styleText('cyan', `$ ${text}`)}`);

/** Runs kubectl where the reader can see it. */
export const showKubectl = async (cluster: Cluster, ...args: string[]): Promise<void> => {
  command(`kubectl ${args.join(' ')}`);
  quote(await cluster.kubectl(...args));
};

export const showManifest = (manifest: string): void => {
  command('kubectl apply -f -');
  quote(manifest);
};

export const confirmedFacts: string[] = [];

/** States a fact, or ends the demo if it is not one. */
export const confirm = (holds: boolean, fact: string): void => {
  if (!holds) throw new Error(`The demo expected this, and it is not so: ${fact}`);
  confirmedFacts.push(fact);
  print(`  ${styleText('green', '✓')} ${fact}`);
};

/** For a fact that a late probe on a busy machine can hide for a moment. */
export const confirmSoon = async (holds: () => Promise<boolean>, fact: string): Promise<void> =>
  confirm(await waitUntil(`this is so: ${fact}`, holds), fact);
