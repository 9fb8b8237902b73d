import { createHash } from 'node:crypto';
import type { Draft } from '@keelson/api';
import { ConfigMap } from '@keelson/api/core';
import type { ChassisNode, OVNChassis } from '@keelson/api/ovn';
import { digest } from '@keelson/reconcile-kit';
import { childMeta } from '../shared/labels.ts';

/** Changing it would rename every chassis. */
const SYSTEM_ID_NAMESPACE = Buffer.from('6f1d3c0a8b5e4d27a9c4e2b7105f83d6', 'hex');

/** A version 5 UUID, so that a node keeps its ID when it leaves and returns, and when the status is lost. */
export function systemIdOf(chassis: OVNChassis, node: string): string {
  const bytes = createHash('sha1')
    .update(SYSTEM_ID_NAMESPACE)
    .update(`${chassis.spec.targetClusterRef?.name ?? ''}/${node}`)
    .digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

type Identity = Pick<ChassisNode, 'name' | 'systemID' | 'gateway'>;

function externalIds({ spec }: OVNChassis, { name, systemID, gateway }: Identity): string {
  const mappings = (spec.bridgeMappings ?? []).map(({ physicalNetwork, bridge }) => `${physicalNetwork}:${bridge}`);
  const values = {
    'system-id': systemID,
    hostname: name,
    'ovn-encap-type': spec.encapType,
    'ovn-remote-probe-interval': spec.remoteProbeIntervalMs,
    'ovn-bridge-mappings': mappings.toSorted().join(','),
    'ovn-cms-options': gateway ? 'enable-chassis-as-gw' : '',
  };
  return Object.entries(values)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');
}

export function configHashOf(chassis: OVNChassis, node: Identity): string {
  return digest(externalIds(chassis, node));
}

/** One key for each node. No pod template depends on it, so a change restarts nothing. */
export function planNodesConfig(chassis: OVNChassis, nodes: readonly ChassisNode[]): Draft<ConfigMap> {
  const entries = nodes
    .filter(({ leaving }) => !leaving)
    .map((node): [string, string] => [
      node.name,
      `${externalIds(chassis, node)}keelson-config-hash=${configHashOf(chassis, node)}\n`,
    ]);
  return ConfigMap.draft({ metadata: childMeta(chassis, 'nodes'), data: Object.fromEntries(entries) });
}

/** Kubernetes refuses a ConfigMap above 1 MiB. */
export function capacityFor(chassis: OVNChassis, longestName: string): number {
  const node = { name: longestName, systemID: systemIdOf(chassis, longestName), gateway: true };
  return Math.min(2500, Math.floor(1_000_000 / (externalIds(chassis, node).length + longestName.length + 40)));
}
