import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export const VERSION = (JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { version: string }).version;

/** The operators that have the given file, such as `src/main.ts`. */
export function operatorsWith(file: string): string[] {
  const folder = join(ROOT, 'operators');
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => existsSync(join(folder, name, file)))
        .sort()
    : [];
}

export function chartFolder(operator: string): string {
  return join(ROOT, 'deploy/charts', `keelson-${operator}`);
}
