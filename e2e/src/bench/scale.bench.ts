import { eventually } from '@keelson/testing';
import { busyLatency, idleLatency } from './edits.ts';
import { launcher } from './launch.ts';
import { medians, publish, SIZE } from './report.ts';
import { seedVpcs, timeVpcs } from './vpcs.ts';
import { revision, usage, withPlane } from './workload.ts';

const LARGE = 10 * SIZE;

const small = await medians(`${SIZE} VPCs`, () =>
  withPlane(async (plane) => {
    await seedVpcs(plane, SIZE);
    const { seconds } = await timeVpcs(plane, SIZE, await launcher(plane, 'network'));
    return { seconds, ...(await idleLatency(plane, 'object-0')) };
  }),
);

const large = await medians(`${LARGE} VPCs`, () =>
  withPlane(async (plane) => {
    const chart = await seedVpcs(plane, LARGE);
    const launch = await launcher(plane, 'network');
    const untouched = await revision(plane);
    const started = Promise.withResolvers<ReturnType<typeof launch>>();
    // The edits begin once the operator is writing, and their own cost counts against its time.
    const editing = eventually(async () => (await revision(plane)) > untouched + 10).then(() =>
      busyLatency(plane, `object-${LARGE - 1}`),
    );
    const [{ seconds }, editMs] = await Promise.all([timeVpcs(plane, LARGE, () => started.resolve(launch())), editing]);
    const first = await started.promise;
    const { peakMiB } = usage(first);
    await first.stop();

    const restarted = await chart.start({ args: ['--webhook-bind-address=0'] });
    await restarted.idle();
    const afterRestart = restarted.proxy.writes().length;
    return {
      seconds,
      editMs,
      peakMiB,
      restartPeakMiB: usage(restarted.process).peakMiB,
      afterRestart,
      atRest: (await restarted.writesAtRest()).length,
    };
  }),
);

publish('scale', [
  { measure: `${LARGE} VPCs, from operator start to the last write`, value: large.seconds, unit: 's' },
  { measure: `That against ${SIZE} VPCs`, value: large.seconds / small.seconds, unit: 'x', target: { atMost: 12 } },
  { measure: 'Peak memory, converging', value: large.peakMiB, unit: 'MiB', target: { atMost: 300 } },
  { measure: 'Peak memory, restarting', value: large.restartPeakMiB, unit: 'MiB', target: { atMost: 300 } },
  { measure: 'Writes after a restart', value: large.afterRestart, unit: '', target: { atMost: 0 } },
  { measure: 'Writes in a resync at rest', value: large.atRest, unit: '', target: { atMost: 0 } },
  { measure: 'A bare write seen through a watch, median', value: small.medianBareMs, unit: 'ms' },
  { measure: 'Edit to changed child on an idle operator, median', value: small.medianEditMs, unit: 'ms' },
  { measure: 'A bare write seen through a watch, p99', value: small.bareMs, unit: 'ms' },
  { measure: 'Edit to changed child on an idle operator, p99', value: small.editMs, unit: 'ms' },
  { measure: 'That against the bare write', value: small.editMs / small.bareMs, unit: 'x', target: { atMost: 3 } },
  { measure: `Edit to changed child while starting on ${LARGE} VPCs, p99`, value: large.editMs, unit: 'ms' },
  { measure: 'That against the bare write', value: large.editMs / small.bareMs, unit: 'x', target: { atMost: 10 } },
]);
