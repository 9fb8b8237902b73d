// Gets what a guest needs, and writes the mode and the image's folder to the file named by its argument.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { imageRoot } from '../images/root.ts';
import { repoRoot } from '../paths.ts';
import { run } from '../system/run.ts';
import { guestMode } from './boot.ts';

const mode = await guestMode();
if (mode === 'qemu') await run([join(repoRoot, 'scripts/debian-packages.sh'), 'guest'], { show: true });
writeFileSync(process.argv[2] ?? '', JSON.stringify({ mode, image: await imageRoot('guest') }));
