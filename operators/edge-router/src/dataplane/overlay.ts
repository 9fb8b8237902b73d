import type * as ip from '@keelson/ip';
import { VXLAN_OVERHEAD, type ObservedLink } from '@keelson/router';
import { MANAGEMENT_NIC } from '../shared/pod-layout.ts';
import type { Evpn, Replica } from './replica.ts';

// One VXLAN device carries every VNI, each as a VLAN of one bridge. With a device for each VNI, a route that is imported
// from another VNI is sent with the importer's, and the far end looks it up in the wrong VRF.
const BRIDGE = 'br-evpn';
export const VXLAN = 'vxlan-evpn';
export const VXLAN_PORT = 4789;
/** Marks the links that this file looks after. */
const GROUP = 4244;

export interface ObservedOverlay {
  readonly links: readonly ObservedLink[];
  /** The VNI of each VLAN on the VXLAN device. */
  readonly tunnels: ReadonlyMap<number, number>;
}

export interface OverlayStep {
  readonly program: 'ip' | 'bridge';
  /** Lines for the program's `-batch`. */
  readonly lines: readonly string[];
}

/** Other routers learn it over BGP. A fixed one survives a restart, and the address makes it unique. */
const routerMac = ({ value }: ip.Address): string =>
  ['02', '4b', ...(value.toString(16).padStart(8, '0').match(/../g) ?? [])].join(':');

function foundation(address: ip.Address, mtu: number): OverlayStep[] {
  const common = `group ${GROUP} address ${routerMac(address)} mtu ${mtu}`;
  const lines = [
    `link add name ${BRIDGE} ${common} type bridge vlan_filtering 1 vlan_default_pvid 0 mcast_snooping 0`,
    `link add name ${VXLAN} ${common} type vxlan external nolearning local ${address.toString()} dstport ${VXLAN_PORT}`,
    `link set dev ${BRIDGE} addrgenmode none`,
    `link set dev ${VXLAN} addrgenmode none master ${BRIDGE}`,
    `link set dev ${VXLAN} type bridge_slave vlan_tunnel on neigh_suppress on learning off`,
    `link set dev ${VXLAN} up`,
    `link set dev ${BRIDGE} up`,
  ];
  return [{ program: 'ip', lines }];
}

/** The commands that take the bridge, the VXLAN device and the VRFs' interfaces from what is to what should be. */
export function planOverlay(replica: Replica, { links, tunnels }: ObservedOverlay): OverlayStep[] {
  const wanted = replica.tenants.flatMap(({ evpn }) => evpn ?? []);
  const ours = new Map(links.filter(({ group }) => group === GROUP).map((link) => [link.name, link]));
  const [bridge, vxlan] = [ours.get(BRIDGE), ours.get(VXLAN)];
  const { address } = replica;
  const isSound = bridge?.up && vxlan?.up && vxlan.master === BRIDGE && vxlan.settings['local'] === address?.toString();
  if (wanted.length > 0 && isSound) return segments(wanted, ours, tunnels);

  // The bridge takes its VLAN interfaces with it.
  const removals = [VXLAN, BRIDGE].filter((name) => ours.has(name)).map((name) => `link delete dev ${name}`);
  const mtu = (replica.nics.get(replica.uplinks[0] ?? MANAGEMENT_NIC)?.mtu ?? 1500) - VXLAN_OVERHEAD;
  const fresh =
    address && wanted.length > 0 ? [...foundation(address, mtu), ...segments(wanted, new Map(), new Map())] : [];
  return [...(removals.length > 0 ? [{ program: 'ip', lines: removals } as const] : []), ...fresh];
}

function segments(
  wanted: readonly Evpn[],
  ours: ReadonlyMap<string, ObservedLink>,
  tunnels: ObservedOverlay['tunnels'],
): OverlayStep[] {
  const vlanByName = new Map<string, number>(wanted.map(({ nic, vlan }) => [nic, vlan]));
  const vniByVlan = new Map(wanted.map(({ vlan, vni }) => [vlan, vni]));
  const isRight = (link: ObservedLink | undefined): boolean =>
    link !== undefined && link.settings['id'] === vlanByName.get(link.name);
  const staleLinks = [...ours.values()].filter((link) => link.kind === 'vlan' && !isRight(link));
  const staleTunnels = [...tunnels].filter(([vlan, vni]) => vniByVlan.get(vlan) !== vni);
  const steps: OverlayStep[] = [
    { program: 'ip', lines: staleLinks.map(({ name }) => `link delete dev ${name}`) },
    {
      program: 'bridge',
      lines: [
        ...staleTunnels.flatMap(([vlan, vni]) => [
          `vlan delete dev ${VXLAN} vid ${vlan} tunnel_info id ${vni}`,
          `vlan delete dev ${VXLAN} vid ${vlan}`,
          `vlan delete dev ${BRIDGE} vid ${vlan} self`,
        ]),
        ...wanted
          .filter(({ vlan, vni }) => tunnels.get(vlan) !== vni)
          .flatMap(({ vlan, vni }) => [
            `vlan add dev ${BRIDGE} vid ${vlan} self`,
            `vlan add dev ${VXLAN} vid ${vlan}`,
            `vlan add dev ${VXLAN} vid ${vlan} tunnel_info id ${vni}`,
          ]),
      ],
    },
    {
      program: 'ip',
      lines: wanted
        .filter(({ nic }) => !isRight(ours.get(nic)))
        .map(({ nic, vlan }) => `link add link ${BRIDGE} name ${nic} group ${GROUP} type vlan id ${vlan}`),
    },
  ];
  return steps.filter(({ lines }) => lines.length > 0);
}
