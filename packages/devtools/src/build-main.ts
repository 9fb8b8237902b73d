import { buildOperator, buildPlugin } from './build.ts';
import { operatorsWith } from './workspace.ts';

const named = process.argv.slice(2);
await Promise.all((named.length > 0 ? named : operatorsWith('src/main.ts')).map(buildOperator));
if (named.length === 0) await buildPlugin();
