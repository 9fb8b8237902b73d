import { operatorsWith } from '@keelson/devtools';
import { eventually, installChart, type InstalledChart, type RunningOperator } from '@keelson/testing';
import { medians, publish } from './report.ts';
import { usage, withPlane } from './workload.ts';

const LEASE_SECONDS = 15;

function leads(replica: RunningOperator): Promise<boolean> {
  return eventually(() => replica.log.includes('starting controllers'));
}

async function idleMiB(chart: InstalledChart): Promise<number> {
  const operator = await chart.start({ leaderElect: true });
  await operator.idle();
  const { residentMiB } = usage(operator.process);
  await operator.stop();
  return residentMiB;
}

async function handoverSeconds(chart: InstalledChart): Promise<number> {
  const first = await chart.start({ leaderElect: true });
  await leads(first);
  const second = await chart.start({ leaderElect: true });
  const signalled = Date.now();
  await Promise.all([first.stop(), leads(second)]);
  const tookOver = Date.parse(/"time":"([^"]+)","msg":"starting controllers"/.exec(second.log)?.[1] ?? '');
  await second.stop();
  return (tookOver - signalled) / 1000;
}

await withPlane(async (plane) => {
  const charts = new Map<string, InstalledChart>();
  for (const name of operatorsWith('src/chart.ts')) charts.set(name, await installChart(plane, name));

  const memory = await medians('Idle MiB', async () => {
    const each: Record<string, number> = {};
    for (const [name, chart] of charts) each[name] = await idleMiB(chart);
    return each;
  });
  const network = charts.get('network');
  if (!network) throw new Error('the network chart is missing');
  const { seconds } = await medians('Handover', async () => ({ seconds: await handoverSeconds(network) }));

  publish('idle', [
    ...Object.entries(memory).map(([name, value]) => ({
      measure: `Idle memory of ${name}`,
      value,
      unit: 'MiB',
      target: { atMost: 100 },
    })),
    { measure: 'Leader handover on SIGTERM', value: seconds, unit: 's', target: { atMost: LEASE_SECONDS / 4 } },
  ]);
});
