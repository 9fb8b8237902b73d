import type { Task } from '@keelson/reconcile-kit';
import { bfdPeers, bgpNeighbors, type Answer, type Run } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import { Gauge, type Registry } from 'prom-client';

interface Session {
  readonly vrf: string;
  readonly peer: string;
  readonly up: boolean;
}

function register(registry: Registry, protocol: 'BGP' | 'BFD', read: () => Answer<readonly Session[]>): void {
  new Gauge({
    name: `keelson_node_router_${protocol.toLowerCase()}_session_up`,
    help: `1 while a ${protocol} session of this node's router is up. Absent while FRR does not answer.`,
    labelNames: ['vrf', 'peer'],
    registers: [registry],
    async collect() {
      const sessions = E.getOrElseW(() => [])(await read());
      this.reset();
      for (const { up, ...labels } of sessions) this.set(labels, Number(up));
    },
  });
}

/** The status says whether configuration is in force. Whether the neighbours answer is read from FRR at each scrape. */
export function sessionMetrics(run: Run): Task {
  return {
    name: 'session-metrics',
    run: ({ registry }) => {
      register(registry, 'BGP', async () =>
        pipe(
          await bgpNeighbors(run),
          E.map((all) => all.map(({ vrf, peer, state }) => ({ vrf, peer, up: state === 'Established' }))),
        ),
      );
      register(registry, 'BFD', async () =>
        pipe(
          await bfdPeers(run),
          E.map((all) => all.map(({ vrf = 'default', peer, status }) => ({ vrf, peer, up: status === 'up' }))),
        ),
      );
      return Promise.resolve();
    },
  };
}
