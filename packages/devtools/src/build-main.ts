import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildOperator, bundle } from './build.ts';
import { operatorsWith, ROOT } from './workspace.ts';

const named = process.argv.slice(2);
await Promise.all((named.length > 0 ? named : operatorsWith('src/main.ts')).map(buildOperator));

const plugin = join(ROOT, 'packages/cli/src/main.ts');
if (named.length === 0 && existsSync(plugin)) await bundle(plugin, join(ROOT, 'packages/cli/dist/kubectl-keelson.mjs'));
