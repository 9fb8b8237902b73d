import type { DatabaseField, OVNCentral } from '@keelson/api/ovn';
import { childName } from '../shared/labels.ts';

export interface Database {
  /** In the names of children, and in the scripts. */
  readonly id: 'nb' | 'sb';
  /** In spec and status. */
  readonly field: DatabaseField;
  readonly title: 'Northbound' | 'Southbound';
  readonly clientPort: number;
  readonly raftPort: number;
}

export const NORTHBOUND: Database = {
  id: 'nb',
  field: 'northbound',
  title: 'Northbound',
  clientPort: 6641,
  raftPort: 6643,
};
export const SOUTHBOUND: Database = {
  id: 'sb',
  field: 'southbound',
  title: 'Southbound',
  clientPort: 6642,
  raftPort: 6644,
};
export const DATABASES = [NORTHBOUND, SOUTHBOUND] as const;

export type PerDatabase<A> = Readonly<Record<Database['id'], A>>;

export function perDatabase<A>(valueOf: (database: Database) => A): PerDatabase<A> {
  return { nb: valueOf(NORTHBOUND), sb: valueOf(SOUTHBOUND) };
}

/** Of the pods and of their Services, in ordinal order. */
export function memberNames(central: OVNCentral, { id, field }: Database): string[] {
  return Array.from({ length: central.spec[field].replicas }, (_, ordinal) => childName(central, `${id}-${ordinal}`));
}
