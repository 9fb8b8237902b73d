import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, watchFile, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Cluster } from '../harness/cluster.ts';
import { neighbours } from './neighbours.ts';

/** Leaves the stand-ins running beside a kept cluster, so that what is applied to it later works too. */
export const keepStandIns = (): void =>
  spawn(process.execPath, [fileURLToPath(import.meta.url)], { detached: true, stdio: 'ignore' }).unref();

/** Runs until the cluster's kubeconfig goes, or a later demo's stand-ins take over. */
const serve = async (): Promise<void> => {
  const cluster = new Cluster();
  const claim = `${cluster.kubeconfig}.stand-ins`;
  writeFileSync(claim, String(process.pid));
  const leaveIfDismissed = (): void => {
    if (!existsSync(cluster.kubeconfig)) rmSync(claim, { force: true });
    if (!existsSync(claim) || readFileSync(claim, 'utf8') !== String(process.pid)) process.exit();
  };
  for (const file of [cluster.kubeconfig, claim]) watchFile(file, { interval: 1000 }, leaveIfDismissed);
  for (const { kinds, standIn } of neighbours) if (standIn) await cluster.standIn(kinds, standIn);
};

if (import.meta.main) await serve();
