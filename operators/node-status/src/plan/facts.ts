import type { Address } from '@keelson/ip';

/** What the cluster says about this node. */
export interface NodeFacts {
  readonly index: number;
  /** Those in the Node's status, by which the cluster reaches it. */
  readonly addresses: readonly Address[];
  /** The `password` of each Secret that a neighbour names, if it has one. */
  readonly passwords: ReadonlyMap<string, string | undefined>;
}

/** The bridges that the host has now. */
export interface HostBridges {
  readonly linux: ReadonlySet<string>;
  /** Undefined while Open vSwitch does not answer. */
  readonly ovs: ReadonlySet<string> | undefined;
}
