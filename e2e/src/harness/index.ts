import { afterAll, test } from '@jest/globals';
import { currentSession } from '../providers/target.ts';
import { Cluster } from './cluster.ts';

export type { ChartOptions, Cluster, Release } from './cluster.ts';
export { waitUntil } from '../system/wait.ts';

/** The cluster of this run. What the suite creates through it is removed when the suite ends. */
export const useCluster = (): Cluster => {
  const cluster = new Cluster();
  afterAll(() => cluster.cleanUp());
  return cluster;
};

/** A test that needs `cluster.lab`. Other providers report it as skipped. */
export const labTest: typeof test.skip = currentSession().target.provider === 'lab' ? test : test.skip;
