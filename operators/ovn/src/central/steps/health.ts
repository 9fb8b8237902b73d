import { conditionOf } from '@keelson/api';
import type { OVNCentral } from '@keelson/api/ovn';
import { listed, type Context, type Explanation } from '@keelson/reconcile-kit';
import { DATABASES } from '../databases.ts';
import type { Decisions } from '../decide.ts';
import { hasQuorum } from '../health.ts';

export const QUORUM_CONDITION = 'QuorumAvailable';
export const CLUSTER_ID_CONDITION = 'ClusterIDsMatch';

export function reportHealth(central: OVNCentral, { records, health }: Decisions, ctx: Context<OVNCentral>): void {
  const report = (type: string, alarm: Explanation | undefined, calm: Explanation): void => {
    const wasRaised = conditionOf(central, type)?.status === 'False';
    ctx.setCondition(type, !alarm, alarm ?? calm);
    if (alarm && !wasRaised) ctx.event('Warning', alarm.reason, alarm.message);
    if (!alarm && wasRaised) ctx.event('Normal', calm.reason, calm.message);
  };

  const existing = DATABASES.filter(({ id }) => records[id].created || records[id].incarnation > 0);
  const lost = existing.filter(({ id }) => !hasQuorum(health[id].status)).map(({ title }) => title);
  if (lost.length === 0 && existing.length < DATABASES.length) {
    ctx.setCondition(QUORUM_CONDITION, 'Unknown', {
      reason: 'DatabaseNotCreated',
      message: 'the databases are starting for the first time',
    });
  } else {
    const advice = 'bring a majority of the members back or, if their volumes are lost, create an OVNRestore';
    const alarm =
      lost.length > 0 ? { reason: 'QuorumLost', message: `no quorum in ${lost.join(' and ')}; ${advice}` } : undefined;
    report(QUORUM_CONDITION, alarm, { reason: 'QuorumHeld', message: 'both databases have quorum' });
  }

  const strangers = DATABASES.flatMap(({ id }) => health[id].strangers);
  const message = `the database file of ${listed(strangers)} is from another cluster; to let a member rejoin, delete its claim and its pod`;
  report(CLUSTER_ID_CONDITION, strangers.length > 0 ? { reason: 'ClusterIDMismatch', message } : undefined, {
    reason: 'SingleCluster',
    message: "no member's file is from another cluster",
  });
}
