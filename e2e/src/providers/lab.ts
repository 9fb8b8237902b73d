import { globSync } from 'node:fs';
import { basename, join } from 'node:path';
import { startLab, stopLab } from '../lab/lifecycle.ts';
import { findLab, identityOf, kubeconfigOf, type Lab } from '../lab/state.ts';
import { hubAddress } from '../lab/topology.ts';
import { cacheDir, keptLabDir } from '../paths.ts';
import { withLock } from '../system/lock.ts';
import { say } from '../system/progress.ts';
import type { OpenCluster, Provider } from './target.ts';

export const canRunLab = (): boolean => process.platform === 'linux' && process.getuid?.() === 0;

const withKeptLab = <A>(work: (dir: string) => Promise<A>): Promise<A> =>
  withLock(`${keptLabDir()}.lock`, 'the lab', () => work(keptLabDir()));

/** A passing lab's folder is named after its owner. If that was killed, the lab has ended and its files remain. */
const removeAbandonedLabs = async (): Promise<void> => {
  for (const dir of globSync(join(cacheDir(), 'passing-labs/*'))) {
    if (identityOf(Number(basename(dir))) === undefined) await stopLab(dir);
  }
};

export const stopKeptLab = async (): Promise<void> => {
  await removeAbandonedLabs();
  await withKeptLab(stopLab);
};

const opened = (lab: Lab, lasts: boolean): OpenCluster => ({
  target: {
    provider: 'lab',
    lab,
    kubeconfig: kubeconfigOf(lab.dir),
    hostAddress: hubAddress,
    outerNetwork: `/proc/${process.pid}/ns/net`,
  },
  lasts,
  close: () => (lasts ? Promise.resolve() : stopLab(lab.dir)),
});

export const labProvider: Provider = {
  open: async ({ keep }) => {
    if (!canRunLab()) throw new Error('The lab needs root on Linux. Use sudo, or start Docker and set CLUSTER=kind.');
    await removeAbandonedLabs();
    const kept = await withKeptLab(async (dir) => {
      const running = findLab(dir);
      if (running !== undefined) say(`  Using the lab kept in ${dir}`);
      return running ?? (keep ? await startLab(dir, { keep }) : undefined);
    });
    if (kept !== undefined) return opened(kept, true);
    return opened(await startLab(join(cacheDir(), 'passing-labs', String(process.pid)), { keep }), false);
  },
};
