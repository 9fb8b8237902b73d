import type { Address, Cidr, Family, InterfaceAddress } from '@keelson/ip';
import type { InterfaceName, Vni } from '../values.ts';

/** Marks the links that we made. No other link is ever deleted. */
export const OWN_GROUP = 4243;
/** Marks our routes and rules likewise. */
export const OWN_PROTOCOL = 242;
export const MAIN_TABLE = 254;
/** The bytes that a tunnel over IPv4 takes from the MTU. */
export const VXLAN_OVERHEAD = 50;

export type Device =
  /** Gets an unreachable default route, without which a miss would fall through to the main table. */
  | { readonly kind: 'vrf'; readonly table: number }
  | { readonly kind: 'bridge' }
  /** Learns nothing, since EVPN fills its tables. As a bridge's port it suppresses ARP and ND. */
  | { readonly kind: 'vxlan'; readonly vni: Vni; readonly local: Address; readonly port: number }
  /** The peer is left down. Configure it as an `existing` device in its namespace. */
  | { readonly kind: 'veth'; readonly peer: InterfaceName; readonly peerNamespace?: string }
  /** Made by something else: configured, but never created or deleted. */
  | { readonly kind: 'existing' };

interface Owned {
  /** Whatever the caller wants failures reported against, such as a resource's name. */
  readonly owner: string;
}

export interface Link extends Owned {
  readonly name: InterfaceName;
  readonly device: Device;
  /** A VRF or bridge. Without one, an `existing` device leaves only a master that we made. */
  readonly master?: InterfaceName;
  /** Leaves it to someone else to choose a master. */
  readonly keepMaster?: boolean;
  readonly mtu?: number;
  /** In lower case. */
  readonly mac?: string;
  /** Gives it no IPv6 link-local address. */
  readonly noLinkLocal?: boolean;
  /** All of its global addresses. An `existing` device keeps what it has when this is absent. */
  readonly addresses?: readonly InterfaceAddress[];
  /** Adds `addresses`, and removes none. */
  readonly keepOtherAddresses?: boolean;
}

export interface Route extends Owned {
  readonly to: Cidr;
  readonly type?: 'unreachable' | 'blackhole' | 'prohibit' | 'throw';
  readonly table?: number;
  readonly via?: Address;
  readonly device?: InterfaceName;
  readonly metric?: number;
  readonly onlink?: boolean;
}

export interface Rule extends Owned {
  readonly family: Family;
  readonly priority: number;
  readonly table: number;
  readonly from?: Cidr;
  readonly to?: Cidr;
  readonly fwmark?: number;
  readonly iif?: InterfaceName;
}

/** Everything of ours that one network namespace should hold. */
export interface Network {
  readonly links: readonly Link[];
  readonly routes?: readonly Route[];
  readonly rules?: readonly Rule[];
  /** Looks at the local table after the VRFs' tables, so that a VRF cannot reach the addresses outside it. */
  readonly localTableLast?: boolean;
}

export interface KernelFailure {
  /** Absent when removing something that no longer has an owner. */
  readonly owner: string | undefined;
  readonly message: string;
}

/** One `ip` command. */
export interface Step {
  readonly owner?: string;
  readonly args: readonly string[];
  /** The link that it changes. After a failure, that link's other steps are skipped. */
  readonly link?: string;
  /** A link that must not have failed. */
  readonly needs?: string | undefined;
}

export const familyFlag = (family: Family): string => (family === 'IPv4' ? '-4' : '-6');

/** `[keyword, value]`, or nothing when there is no value. */
export const option = (keyword: string, value: { toString(): string } | undefined): string[] =>
  value === undefined ? [] : [keyword, value.toString()];
