import assert from 'node:assert/strict';
import { ignoring } from '@keelson/reconcile-kit';
import type { SeenRequest } from '../api-proxy.ts';
import type { RunningOperator } from '../running-operator.ts';
import { eventually } from '../wait.ts';
import { roll } from './dice.ts';
import type { Stage } from './stage.ts';
import { stores } from './writes.ts';

export interface PauseReport {
  readonly exitCode: number | null;
  readonly lastWords: string;
  /** What the old leader sent after it woke. */
  readonly writesAfterWaking: readonly string[];
  /** Writes of former leaders that arrived after the new leader had finished. */
  readonly lateWrites: number;
  /** Those of them that changed or deleted an object. */
  readonly landed: readonly string[];
}

/** The test waits this out. A shorter lease would lapse by itself on a busy machine. */
const SHORT_LEASE = '--leader-elect-lease-seconds=6';
const OK = 200;

/** Freezes the leader at a seeded write of the scenario, lets a standby finish, and then delivers that write and wakes it. */
export async function withPausedLeader(stage: Stage, seed: number): Promise<PauseReport> {
  const old = await stage.chart.start({ leaderElect: true, args: [SHORT_LEASE] });
  await old.idle();
  // From the first half, because the number of status writes differs a little from run to run.
  const wire = freezeAtWrite(old, roll(seed, 'pause', Math.ceil(stage.rehearsal.writesToCreate / 2)));
  const [successor] = await Promise.all([
    eventually(() => wire.held.length > 0).then(() => stage.chart.start({ leaderElect: true })),
    stage.play('create'),
  ]);
  await successor.idle();

  wire.deliver();
  await eventually(() => wire.held.every(({ code }) => code !== undefined));
  // A pause can fall on any write, so each update and deletion of the rehearsal's leader arrives late too.
  const earlier = stage.rehearsal.requests.filter((request) => stores(request) && request.code === OK);
  const landed = wire.held.filter(({ code }) => code === OK);
  for (const request of earlier) if (await lands(stage, request)) landed.push(request);

  const since = old.proxy.requests.length;
  old.process.signal('SIGCONT');
  await eventually(() => !old.process.running);
  await stage.expectChildrenAfter('create');
  assert.equal(await successor.metric('leader_election_master_status'), 1, 'the new leader lost its lease');
  await stage.play('remove');
  await successor.stop();
  return {
    exitCode: await old.process.exited,
    lastWords: old.process.lines.at(-1) ?? '',
    writesAfterWaking: old.proxy.writes(since),
    lateWrites: wire.held.length + earlier.length,
    landed: landed.map(({ method, path }) => `${method} ${path}`),
  };
}

/** That write, and those that left with it, stay on the wire until they are delivered. */
function freezeAtWrite(leader: RunningOperator, position: number): { held: SeenRequest[]; deliver(): void } {
  const delivery = Promise.withResolvers<void>();
  const held: SeenRequest[] = [];
  let passed = 0;
  leader.proxy.intercept = (request) => {
    if (!stores(request) || passed++ < position) return undefined;
    if (held.push(request) === 1) leader.process.signal('SIGSTOP');
    return { holdUntil: delivery.promise };
  };
  return { held, deliver: delivery.resolve };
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
