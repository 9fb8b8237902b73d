import type { Stage } from './stage.ts';
import { stores } from './writes.ts';

const NEVER = new Promise(() => undefined);

/** Plays the scenario while each process of the operator is killed right after its first write. Gives the number of kills. */
export async function withCrashAfterEachWrite(stage: Stage): Promise<number> {
  const finished = new AbortController();
  const playing = stage
    .play('create')
    .then(() => stage.play('remove'))
    .finally(() => finished.abort());
  const over = playing.catch(() => undefined);
  let kills = 0;
  while (!finished.signal.aborted) {
    const started = Promise.withResolvers<void>();
    const wrote = Promise.withResolvers<void>();
    // Writes go one at a time, so that exactly one lands.
    let turn: Promise<unknown> = started.promise;
    const operator = await stage.chart.start({
      args: ['--webhook-bind-address=0'],
      prepare: (proxy) => {
        proxy.intercept = (request) => {
          if (!stores(request)) return undefined;
          const refused = Promise.withResolvers<void>();
          const holdUntil = turn;
          turn = refused.promise;
          const onAnswer = (): unknown => ((request.code ?? 0) < 300 ? (wrote.resolve(), NEVER) : refused.resolve());
          return { holdUntil, onAnswer };
        };
      },
    });
    started.resolve();
    await Promise.race([wrote.promise.then(() => kills++), over]);
    await operator.kill();
  }
  await playing;
  return kills;
}
