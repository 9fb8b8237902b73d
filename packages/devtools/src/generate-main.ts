import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { writeIfChanged } from './files.ts';
import { loadCharts, staleFiles } from './generate.ts';
import { ROOT } from './workspace.ts';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const stale = staleFiles(await loadCharts());

if (values.check && stale.length > 0) {
  console.error(
    `These generated files are out of date; run \`make generate\`:\n${stale.map(({ path }) => `  ${relative(ROOT, path)}`).join('\n')}`,
  );
  process.exit(1);
}
for (const { path, content } of stale) {
  if (content === undefined) rmSync(path);
  else writeIfChanged(path, content, join(ROOT, '.cache/build'));
  console.log(`${content === undefined ? 'removed' : 'wrote'} ${relative(ROOT, path)}`);
}
