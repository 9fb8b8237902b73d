import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { sweep } from '../harness/sweep.ts';
import { inHubNetwork } from '../lab/state.ts';
import { repoRoot, setting } from '../paths.ts';
import { say } from '../system/progress.ts';
import { attempt, despiteInterruption, interruptionSignal, type Command } from '../system/run.ts';
import { existingProvider } from './existing.ts';
import { kindProvider } from './kind.ts';
import { labProvider } from './lab.ts';
import { sessionEnvironment, type Provider, type ProviderName, type Target } from './target.ts';

export const providers: Readonly<Record<ProviderName, Provider>> = {
  lab: labProvider,
  kind: kindProvider,
  existing: existingProvider,
};

export const sayHowToUse = (target: Target): void => {
  say(`\nThe cluster is running. To use it:\n  export KUBECONFIG=${target.kubeconfig}`);
  const tools = setting('KEELSON_TOOLS_DIR');
  if (tools !== undefined) say(`  export PATH=${tools}/bin:$PATH`);
  if (target.provider !== 'existing') say(`To remove it:\n  make ${target.provider}-down`);
};

/** Runs commands side by side against a cluster, and returns the highest exit code. However they end, only what is kept remains. */
export const runOnCluster = async (
  provider: ProviderName,
  keep: boolean,
  commands: readonly Command[],
): Promise<number> => {
  const cluster = await providers[provider].open({ keep });
  const { target } = cluster;
  const session = { target, keep, runner: process.pid, id: randomBytes(4).toString('hex') };
  // Each lab has a port of its own, and so would add a folder to the user's kubectl cache.
  if (target.provider === 'lab') process.env.KUBECACHEDIR = join(target.lab.dir, 'kubectl-cache');
  const runs = commands.map((command) => {
    // In the hub a command can reach every pod and nothing outside the lab.
    const placed = target.provider === 'lab' ? inHubNetwork(target.lab, command) : command;
    return attempt(placed, { show: true, cwd: repoRoot, env: sessionEnvironment(session) });
  });
  try {
    return Math.max(...(await Promise.all(runs)).map(({ code }) => code));
  } finally {
    await Promise.allSettled(runs);
    if (!keep && interruptionSignal().aborted) say('\nCleaning up ...');
    await despiteInterruption(async () => {
      if (keep) sayHowToUse(target);
      else if (cluster.lasts) await sweep(session);
      await cluster.close();
    });
  }
};
