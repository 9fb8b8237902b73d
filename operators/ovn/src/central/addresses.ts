import { hasEnded, type Pod, type Service } from '@keelson/api/core';
import { nodePortBase, type OVNCentral } from '@keelson/api/ovn';
import * as E from 'fp-ts/lib/Either.js';
import type { Database } from './databases.ts';
import type { Member } from './members.ts';

export interface Addresses {
  readonly internalDbAddress: string;
  readonly dbAddress?: string;
}

export function sslAddress(ip: string, port: number): string {
  return ip.includes(':') ? `ssl:[${ip}]:${port}` : `ssl:${ip}:${port}`;
}

export function clusterIpOf(service: Service | undefined): string | undefined {
  const ip = service?.spec?.clusterIP;
  return ip && ip !== 'None' ? ip : undefined;
}

/** All or nothing: a list that lacks the leader looks like a cluster that cannot take writes. */
export function databaseAddresses(
  central: OVNCentral,
  database: Database,
  members: readonly Member[],
  services: readonly Service[],
): E.Either<string, Addresses> {
  const internal: string[] = [];
  for (const { name } of members) {
    const ip = clusterIpOf(services.find(({ metadata }) => metadata.name === name));
    if (!ip) return E.left(`Service ${name} has no cluster IP yet`);
    internal.push(sslAddress(ip, database.clientPort));
  }
  const internalDbAddress = internal.join(',');
  if (!central.spec[database.field].externallyReachable) return E.right({ internalDbAddress });

  const base = nodePortBase(central.spec, database.field);
  const external = members.flatMap(({ pod }, ordinal) =>
    pod?.status?.hostIP ? sslAddress(pod.status.hostIP, base + ordinal) : [],
  );
  if (external.length === 0) return E.left(`no ${database.title} member runs on a node`);
  return E.right({ internalDbAddress, dbAddress: external.join(',') });
}

/** Sorted, because any change of the text restarts ovn-controller on other clusters. */
export function nodeAddresses(pods: readonly Pod[], nodePort: number): string | undefined {
  const running = pods.filter((pod) => !hasEnded(pod));
  const ips = [...new Set(running.flatMap(({ status }) => status?.hostIP ?? []))].toSorted();
  return ips.map((ip) => sslAddress(ip, nodePort)).join(',') || undefined;
}
