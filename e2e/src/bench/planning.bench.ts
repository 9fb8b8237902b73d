import { join } from 'node:path';
import { ROOT } from '@keelson/devtools';
import { run } from '@keelson/testing';
import { medians, publish } from './report.ts';

const PROGRAM = join(ROOT, 'operators/edge-router/test/planning.bench.ts');

const { vpcs50Ms, vpcs500Ms } = await medians(
  'Edge router',
  async () => JSON.parse(await run(process.execPath, [PROGRAM])) as Record<'vpcs50Ms' | 'vpcs500Ms', number>,
);

publish('planning', [
  { measure: 'Planning and rendering 50 VPCs, CPU time', value: vpcs50Ms, unit: 'ms' },
  { measure: 'The same for 500', value: vpcs500Ms, unit: 'ms' },
  { measure: '500 against 50', value: vpcs500Ms / vpcs50Ms, unit: 'x', target: { atMost: 12 } },
]);
