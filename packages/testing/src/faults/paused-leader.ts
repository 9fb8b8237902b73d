import assert from 'node:assert/strict';
import { ignoring } from '@keelson/reconcile-kit';
import type { Fault, SeenRequest } from '../api-proxy.ts';
import type { RunningOperator } from '../running-operator.ts';
import { eventually } from '../wait.ts';
import { roll } from './dice.ts';
import type { Stage } from './stage.ts';
import { stores } from './writes.ts';

export interface PauseReport {
  readonly exitCode: number | null;
  readonly log: string;
  /** What the old leader sent after it woke. A freeze can fall between one write's check of the lease and its sending. */
  readonly writesAfterWaking: readonly string[];
  /** Writes of former leaders that arrived after the new leader had finished. */
  readonly lateWrites: number;
  /** Those of all these that changed or deleted an object. */
  readonly landed: readonly string[];
}

/** The test waits this out. */
const SHORT_LEASE = '--leader-elect-lease-seconds=5';
/** Outlasts a stall of a busy machine. */
const LONG_LEASE = '--leader-elect-lease-seconds=30';
const OK = 200;

/** Freezes the leader at a seeded write of the scenario, lets a standby finish, and then delivers that write and wakes it. */
export async function withPausedLeader(stage: Stage, seed: number): Promise<PauseReport> {
  // From the first half, because the number of status writes differs a little from run to run.
  const frozen = leadUntilWrite(stage, roll(seed, 'pause', Math.ceil(stage.rehearsal.writesToCreate / 2)));
  const [{ old, held, deliver }, successor] = await Promise.all([
    frozen,
    frozen.then(() => stage.chart.start({ leaderElect: true, args: [LONG_LEASE] })),
    stage.play('create'),
  ]);
  await successor.idle();

  deliver();
  await eventually(() => held.every(({ code }) => code !== undefined));
  // A pause can fall on any write, so each update and deletion of the rehearsal's leader arrives late too.
  const earlier = stage.rehearsal.requests.filter((request) => stores(request) && request.code === OK);
  const replayed: SeenRequest[] = [];
  for (const request of earlier) if (await lands(stage, request)) replayed.push(request);

  const since = old.proxy.requests.length;
  old.process.signal('SIGCONT');
  await eventually(() => !old.process.running);
  await stage.expectChildrenAfter('create');
  assert.equal(await successor.metric('leader_election_master_status'), 1, 'the new leader lost its lease');
  await stage.play('remove');
  await successor.stop();
  const landed = [...held.filter(({ code }) => code === OK), ...replayed];
  return {
    exitCode: await old.process.exited,
    log: old.log,
    writesAfterWaking: old.proxy.writes(since),
    lateWrites: held.length + earlier.length,
    landed: landed.map(({ method, path }) => `${method} ${path}`),
  };
}

interface Frozen {
  readonly old: RunningOperator;
  /** The chosen write and all later ones. They stay on the wire until they are delivered. */
  readonly held: readonly SeenRequest[];
  deliver(this: void): void;
}

/** On a busy machine a short lease can lapse before the chosen write. The leader is then restarted, as its pod would be. */
async function leadUntilWrite(stage: Stage, position: number): Promise<Frozen> {
  const delivery = Promise.withResolvers<void>();
  const held: SeenRequest[] = [];
  let passed = 0;
  for (;;) {
    const started = Promise.withResolvers<RunningOperator>();
    const intercept = (request: SeenRequest): Fault | undefined => {
      if (!stores(request) || passed++ < position) return undefined;
      if (held.push(request) === 1) void started.promise.then(({ process }) => process.signal('SIGSTOP'));
      return { holdUntil: delivery.promise };
    };
    const old = await stage.chart.start({
      leaderElect: true,
      args: [SHORT_LEASE, '--webhook-bind-address=0'],
      prepare: (proxy) => (proxy.intercept = intercept),
    });
    started.resolve(old);
    await eventually(() => held.length > 0 || !old.process.running);
    if (held.length > 0) return { old, held, deliver: delivery.resolve };
    assert.match(old.log, /the lease was lost/);
  }
}

async function lands({ plane }: Stage, { method, path, query, body, contentType }: SeenRequest): Promise<boolean> {
  const request = {
    method: method as 'PUT' | 'PATCH' | 'DELETE',
    path: `${path}?${query.toString()}`,
    body: JSON.parse(body) as unknown,
    contentType,
  };
  return (await ignoring([404, 409, 422], plane.client.transport.text(request))) !== undefined;
}
