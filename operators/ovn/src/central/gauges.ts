import type { DatabaseStatus, OVNCentral } from '@keelson/api/ovn';
import type { ObjectGauge } from '@keelson/reconcile-kit';
import { DATABASES } from './databases.ts';
import { hasQuorum, wasEverCreated } from './health.ts';

function databaseGauge(
  name: string,
  help: string,
  valueOf: (status: DatabaseStatus) => number,
): ObjectGauge<OVNCentral> {
  return {
    name: `keelson_ovn_database_${name}`,
    help,
    labelNames: ['database'],
    samples: ({ status }) =>
      DATABASES.flatMap(({ field }) => {
        const database = status?.[field];
        return database && wasEverCreated(database) ? { value: valueOf(database), labels: { database: field } } : [];
      }),
  };
}

function clusterIds({ clusterID, members = [] }: DatabaseStatus): number {
  return new Set([clusterID, ...members.map((member) => member.clusterID)].filter(Boolean)).size;
}

export const gauges: readonly ObjectGauge<OVNCentral>[] = [
  databaseGauge('has_quorum', '1 while the database can take writes.', (status) => Number(hasQuorum(status))),
  databaseGauge('ready_members', 'Raft members that are ready.', ({ readyReplicas = 0 }) => readyReplicas),
  databaseGauge('cluster_ids', 'Cluster IDs among the members. More than 1 is a fault.', clusterIds),
  {
    name: 'keelson_ovn_last_snapshot_timestamp_seconds',
    help: 'When the last backup that succeeded began.',
    samples: ({ status }) => {
      const time = Date.parse(status?.lastSnapshot?.replace(/^(....)(..)(..T..)(..)(..Z)$/, '$1-$2-$3:$4:$5') ?? '');
      return Number.isNaN(time) ? [] : [{ value: time / 1000 }];
    },
  },
];
