import type { Draft } from '@keelson/api';
import { PodDisruptionBudget, Service, type ServicePort } from '@keelson/api/core';
import { nodePortBase, type OVNCentral } from '@keelson/api/ovn';
import { childMeta } from '../shared/labels.ts';
import { memberNames, type Database } from './databases.ts';

export function servicePort(name: string, port: number, nodePort?: number): ServicePort {
  return { name, protocol: 'TCP', port, targetPort: port, nodePort };
}

/** Members are ready only once they have met, so their names must resolve before that. */
export function planPeerService(central: OVNCentral, { id, clientPort, raftPort }: Database): Draft<Service> {
  const metadata = childMeta(central, id);
  const ports = [servicePort('ovsdb', clientPort), servicePort('raft', raftPort)];
  return Service.draft({
    metadata,
    spec: { clusterIP: 'None', publishNotReadyAddresses: true, selector: metadata.labels, ports },
  });
}

/** One for each member, because a Raft client must be able to pick the leader. */
export function planMemberServices(central: OVNCentral, database: Database): Draft<Service>[] {
  const { labels } = childMeta(central, database.id);
  const published = central.spec[database.field].externallyReachable;
  const base = nodePortBase(central.spec, database.field);
  return memberNames(central, database).map((name, ordinal) =>
    Service.draft({
      metadata: { name, labels },
      spec: {
        type: published ? 'NodePort' : 'ClusterIP',
        selector: { ...labels, 'statefulset.kubernetes.io/pod-name': name },
        ports: [servicePort('ovsdb', database.clientPort, published ? base + ordinal : undefined)],
      },
    }),
  );
}

export function planBudget(central: OVNCentral, { id }: Database): Draft<PodDisruptionBudget> {
  const metadata = childMeta(central, id);
  return PodDisruptionBudget.draft({
    metadata,
    spec: { maxUnavailable: 1, selector: { matchLabels: metadata.labels } },
  });
}
