import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { renderChart, run } from '@keelson/testing';
import { buildWidget, writeWidgetChart } from './widget/install.ts';

const folder = mkdtempSync(join(tmpdir(), 'keelson-'));
let program: string;

beforeAll(async () => {
  program = await buildWidget();
  writeWidgetChart(folder);
});
afterAll(() => rmSync(folder, { recursive: true }));

const start = (...args: string[]) => run(process.execPath, [program, ...args], { env: { KUBECONFIG: '' } });

test('stops with a message when it has no cluster', async () => {
  await expect(start()).rejects.toThrow('set KUBECONFIG');
});

test('refuses an unknown flag and a bad value, by name', async () => {
  await expect(start('--greting=hi')).rejects.toThrow(/unknown option '--greting=hi'/);
  await expect(start('--log-level=loud')).rejects.toThrow(/--log-level.*must be one of/);
  expect(await start('--help')).toContain('--greeting');
});

test('a chart refuses a misspelt value', async () => {
  await expect(renderChart('widget', { folder, values: { replica: 3 } })).rejects.toThrow('replica');
});

test('a chart adds a ServiceMonitor and cert-manager objects only on request', async () => {
  const kinds = async (values: object) =>
    new Set((await renderChart('widget', { folder, values })).map(({ kind }) => kind));
  const asked = await kinds({ serviceMonitor: { enabled: true }, webhook: { certManager: true } });
  expect(asked.difference(await kinds({}))).toEqual(new Set(['Certificate', 'Issuer', 'ServiceMonitor']));
});
