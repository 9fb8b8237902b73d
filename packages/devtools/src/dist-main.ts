import { join } from 'node:path';
import { writeDist } from './dist.ts';
import { ROOT } from './workspace.ts';

for (const file of await writeDist(join(ROOT, 'dist'))) console.log(`dist/${file}`);
