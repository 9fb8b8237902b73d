import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { repoRoot } from './paths.ts';
import type { Command } from './system/run.ts';

const JEST: Command = [
  process.execPath,
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  'node_modules/jest/bin/jest.js',
  '--config=e2e/jest.config.js',
  '--runInBand',
];

function suiteFiles(prefixes: readonly string[]): string[] {
  const all = globSync(join(repoRoot, 'e2e/suites/*.test.ts')).sort();
  if (prefixes.length === 0) return all;
  return prefixes.flatMap((prefix) => {
    const files = all.filter((file) => basename(file).startsWith(prefix));
    const names = all.map((file) => basename(file, '.test.ts')).join(', ');
    if (files.length === 0) throw new Error(`No suite starts with "${prefix}". Set SUITE to one of: ${names}.`);
    return files;
  });
}

/**
 * Commands to run side by side. The suites that share the cluster mostly wait for pods, so those with a guest or a control
 * plane of their own run beside them.
 */
export function suiteLanes(prefixes: readonly string[], only: string | undefined): Command[] {
  const lanes = Map.groupBy(new Set(suiteFiles(prefixes)), (file) =>
    readFileSync(file, 'utf8').includes('useCluster('),
  );
  const chosen = only ? ['--testNamePattern', only] : [];
  return [...lanes.values()].map((files) => [...JEST, ...chosen, '--runTestsByPath', ...files]);
}
