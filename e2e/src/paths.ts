import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repoRoot: string = resolve(fileURLToPath(new URL('../..', import.meta.url)));

export const cliPath: string = join(repoRoot, 'e2e/src/cli.ts');

/** An environment variable, with make's empty values treated as unset. */
export const setting = (name: string): string | undefined => process.env[name] || undefined;

/** Outside the checkout, so that every clone and worktree shares built images. */
export const cacheDir = (): string =>
  resolve(setting('KEELSON_CACHE_DIR') ?? join(setting('XDG_CACHE_HOME') ?? join(homedir(), '.cache'), 'keelson'));

export const keptLabDir = (): string => resolve(setting('KEELSON_LAB_DIR') ?? join(cacheDir(), 'lab'));

export const projectVersion = (): string =>
  (JSON.parse(readFileSync(join(repoRoot, 'package.json'), 'utf8')) as { version: string }).version;

/** The chart in this checkout, or else the packaged one in the folder that `KEELSON_CHARTS_DIR` names. */
export function chartPath(chart: string): string {
  const packaged = setting('KEELSON_CHARTS_DIR');
  return packaged ? resolve(packaged, `${chart}-${projectVersion()}.tgz`) : join(repoRoot, 'deploy/charts', chart);
}
