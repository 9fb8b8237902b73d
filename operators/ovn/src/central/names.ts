/** What follows the OVNCentral's name in the names of its children. */
export const SUFFIX = {
  scripts: 'central-scripts',
  record: 'raft',
  client: 'client',
  northd: 'northd',
  relay: 'sb-relay',
  backup: 'backup',
  /** The Service through which an OVNRestore hands member 0 its snapshot. */
  seed: 'restore-seed',
} as const;
