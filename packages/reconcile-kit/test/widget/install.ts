import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle, chartFiles, ROOT } from '@keelson/devtools';
import { installChart, type ChartOptions, type ControlPlane } from '@keelson/testing';
import { Widget } from './kind.ts';
import { operator } from './operator.ts';

export function buildWidget() {
  return bundle(fileURLToPath(new URL('main.ts', import.meta.url)), join(ROOT, '.cache/widget/main.mjs'));
}

export function writeWidgetChart(folder: string) {
  for (const [file, content] of Object.entries(chartFiles({ operator, kinds: [Widget] }))) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content);
  }
  return folder;
}

export async function installWidget(plane: ControlPlane, options: ChartOptions = {}) {
  const folder = writeWidgetChart(join(plane.folder, 'chart'));
  return installChart(plane, 'widget', { ...options, folder, program: await buildWidget() });
}
