import type { CentralSpec } from './central-spec.ts';

// These are resolved when needed and never stored, so that an unset field follows the operator across upgrades.

export const DEFAULT_BACKUP_SCHEDULE = '0 2 * * *';
const DEFAULT_RETENTION_DAYS = 14;
export const DEFAULT_RELAY_NODE_PORT = 30661;
export { DEFAULT_GRACE_SECONDS, DEFAULT_PRE_STOP_SECONDS } from './shared.ts';

const DEFAULT_NODE_PORT_BASE = { northbound: 30641, southbound: 30651 };

export type DatabaseField = keyof typeof DEFAULT_NODE_PORT_BASE;

export function nodePortBase(spec: CentralSpec, field: DatabaseField): number {
  return spec[field].nodePortBase ?? DEFAULT_NODE_PORT_BASE[field];
}

export function retentionDays(spec: CentralSpec): number {
  return spec.backup?.retentionDays ?? DEFAULT_RETENTION_DAYS;
}
