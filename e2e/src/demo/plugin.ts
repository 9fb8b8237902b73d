import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Cluster } from '../harness/cluster.ts';
import { repoRoot } from '../paths.ts';
import { withScratchDir } from '../system/files.ts';
import { attempt, type Outcome } from '../system/run.ts';
import { command, quote } from './narrator.ts';

/** Runs `kubectl keelson` as `make build` bundled it. */
export const keelson = (cluster: Cluster, ...args: string[]): Promise<Outcome> =>
  withScratchDir((folder) => {
    symlinkSync(join(repoRoot, 'packages/cli/dist/kubectl-keelson.mjs'), join(folder, 'kubectl-keelson'));
    const env = { PATH: [folder, process.env.PATH].join(delimiter) };
    return attempt(['kubectl', 'keelson', ...args, `--kubeconfig=${cluster.kubeconfig}`], { env });
  });

/** Runs it where the reader can see it. */
export const showKeelson = async (cluster: Cluster, ...args: string[]): Promise<Outcome> => {
  command(`kubectl keelson ${args.join(' ')}`);
  const outcome = await keelson(cluster, ...args);
  quote(outcome.stderr + outcome.stdout);
  return outcome;
};
