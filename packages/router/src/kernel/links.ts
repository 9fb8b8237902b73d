import type { InterfaceAddress } from '@keelson/ip';
import { option, OWN_GROUP, type Device, type KernelFailure, type Link, type Step } from './model.ts';
import type { ObservedLink } from './observe.ts';

export interface LinkPlan {
  readonly steps: readonly Step[];
  /** The links that cannot be had, each with the reason. */
  readonly impossible: ReadonlyMap<string, KernelFailure>;
}

const isOurs = (link: ObservedLink | undefined): boolean => link?.group === OWN_GROUP;

/** Whether the settings that are fixed at creation are the wanted ones. */
function isSameDevice(device: Device, { kind, settings }: ObservedLink): boolean {
  if (kind !== device.kind) return false;
  if (device.kind === 'vrf') return settings['table'] === device.table;
  if (device.kind !== 'vxlan') return true;
  const local = settings['local'] ?? settings['local6'];
  return settings['id'] === device.vni && settings['port'] === device.port && local === device.local.toString();
}

function creationArgs(device: Device): string[] {
  switch (device.kind) {
    case 'vrf':
      return ['table', String(device.table)];
    case 'vxlan':
      return ['id', String(device.vni), 'local', device.local.toString(), 'dstport', String(device.port), 'nolearning'];
    case 'veth':
      return ['peer', 'name', device.peer, ...option('netns', device.peerNamespace)];
    default:
      return [];
  }
}

function obstacle({ name, device }: Link, current: ObservedLink | undefined): string | undefined {
  if (device.kind === 'existing') return current ? undefined : `there is no device named ${name}`;
  return current && !isOurs(current)
    ? `a device named ${name} exists and is not ours; remove it, or choose another name`
    : undefined;
}

function addressSteps(link: Link, current: ObservedLink | undefined, changesMaster: boolean): string[][] {
  const held = current?.addresses ?? [];
  const keepsOthers = link.keepOtherAddresses ?? (link.device.kind === 'existing' && link.addresses === undefined);
  const wanted = [...(link.addresses ?? []), ...(keepsOthers ? held : [])];
  const within = (list: readonly InterfaceAddress[], address: InterfaceAddress): boolean =>
    list.some((other) => other.toString() === address.toString());
  const stale = held.filter((address) => !within(wanted, address));
  // Changing VRF flushes IPv6 addresses, and deleting a primary IPv4 address deletes its secondaries.
  const atRisk = changesMaster || stale.length > 0;
  const toAdd = wanted.filter((address) => atRisk || !within(held, address));
  const nodad = (address: InterfaceAddress): string[] => (address.family === 'IPv6' ? ['nodad'] : []);
  return [
    ...stale.toReversed().map((address) => ['address', 'delete', address.toString(), 'dev', link.name]),
    ...toAdd.map((address) => ['address', 'replace', address.toString(), 'dev', link.name, ...nodad(address)]),
  ];
}

function masterArgs(link: Link, current: ObservedLink | undefined, ourLinks: ReadonlySet<string>): string[] {
  if (link.keepMaster || link.master === current?.master) return [];
  if (link.master !== undefined) return ['master', link.master];
  // Open vSwitch's database decides about its own ports.
  if (current?.master === undefined || current.masterKind === 'openvswitch') return [];
  return link.device.kind !== 'existing' || ourLinks.has(current.master) ? ['nomaster'] : [];
}

/** A link comes up, and gets its addresses, only once it is inside its VRF or bridge. */
function configure(link: Link, current: ObservedLink | undefined, ourLinks: ReadonlySet<string>): Step[] {
  const { name, device } = link;
  const set = (...args: string[]): string[][] => (args.length > 0 ? [['link', 'set', 'dev', name, ...args]] : []);
  const master = masterArgs(link, current, ourLinks);
  const portIsRight = master.length === 0 && current?.portSettings['neigh_suppress'] === true;
  const commands = [
    ...(current
      ? []
      : [['link', 'add', 'name', name, 'group', String(OWN_GROUP), 'type', device.kind, ...creationArgs(device)]]),
    ...set(
      ...(link.mtu === current?.mtu ? [] : option('mtu', link.mtu)),
      ...(link.mac === current?.mac ? [] : option('address', link.mac)),
      ...(link.noLinkLocal && !current?.up ? ['addrgenmode', 'none'] : []),
      ...master,
    ),
    ...(device.kind === 'vxlan' && link.master !== undefined && !portIsRight
      ? set('type', 'bridge_slave', 'neigh_suppress', 'on', 'learning', 'off')
      : []),
    ...(current?.up ? [] : set('up')),
    ...addressSteps(link, current, current !== undefined && master.length > 0),
  ];
  return commands.map((args) => ({ owner: link.owner, link: name, needs: link.master, args }));
}

const CREATION_ORDER: readonly (string | undefined)[] = ['vrf', 'bridge', 'vxlan', 'veth', 'existing'];
const rank = (kind: string | undefined): number => CREATION_ORDER.indexOf(kind);

export function planLinks(wanted: readonly Link[], observed: readonly ObservedLink[]): LinkPlan {
  const wantedByName = new Map<string, Link>(wanted.map((link) => [link.name, link]));
  const isStale = (link: ObservedLink): boolean => {
    const device = wantedByName.get(link.name)?.device;
    return isOurs(link) && !(device && isSameDevice(device, link));
  };
  // Members go before their VRF, or they would spend a moment in the main table.
  const stale = observed.filter(isStale).toSorted((a, b) => rank(b.kind) - rank(a.kind));
  const gone = new Set<string | undefined>(stale.map(({ name }) => name));
  const remaining = new Map(
    observed
      .filter(({ name }) => !gone.has(name))
      .map((link) => [link.name, gone.has(link.master) ? { ...link, master: undefined } : link]),
  );
  const ourLinks = new Set(observed.filter(isOurs).map(({ name }) => name));

  const impossible = new Map<string, KernelFailure>();
  const steps: Step[] = stale.map(({ name }) => ({ link: name, args: ['link', 'delete', 'dev', name] }));
  for (const link of wanted.toSorted((a, b) => rank(a.device.kind) - rank(b.device.kind))) {
    const current = remaining.get(link.name);
    // The peer of a veth in this namespace appears with it.
    const isNewPeer = (): boolean =>
      wanted.some(({ device }) => device.kind === 'veth' && device.peer === link.name && !device.peerNamespace);
    const message = obstacle(link, current);
    if (message === undefined) steps.push(...configure(link, current, ourLinks));
    else if (!current && isNewPeer()) steps.push(...configure(link, undefined, ourLinks).slice(1));
    else impossible.set(link.name, { owner: link.owner, message });
  }
  return { steps, impossible };
}
