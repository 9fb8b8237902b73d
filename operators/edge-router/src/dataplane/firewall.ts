import { MANAGEMENT_NIC, UPLINK_NIC } from '../shared/pod-layout.ts';
import { outermost } from '../shared/prefixes.ts';
import { render } from '../shared/render.ts';
import { MAIN_MARK } from './network.ts';
import { VXLAN_PORT } from './overlay.ts';
import { announcesOnUplink, type Replica, type Tenant } from './replica.ts';

function tenantValues(tenant: Tenant, replica: Replica): object {
  const { vrf, table, mark, nic, fabric, evpn, snat, proxySources, published, bfdPeer } = tenant;
  const answersOnUplink = announcesOnUplink(tenant, replica) && !fabric?.peers.some((peer) => peer.advertiseAnycast);
  const subnets = outermost(tenant.subnets);
  const translates = subnets.length > 0 ? snat : undefined;
  return {
    vrf,
    zone: table,
    mark,
    nic,
    address: tenant.address,
    bfdPeer,
    fabric: fabric && { nic: fabric.nic, peers: fabric.peers.map((peer) => peer.ip) },
    overlayNic: evpn?.nic,
    subnets,
    inside: outermost([tenant.block, ...subnets]),
    anycast: answersOnUplink ? outermost(tenant.speakerPrefixes) : [],
    published: outermost(published),
    proxySources,
    otherZones: outermost([...tenant.peerSubnets, ...tenant.beyondFabric]),
    snat: translates,
    sharesUplink: translates?.nic === UPLINK_NIC,
    tracksAll: translates !== undefined && translates.nic !== UPLINK_NIC,
  };
}

/** Our table, as an nftables script. `firewallChange` loads it. */
export function firewallOf(replica: Replica): string {
  const { routing, reflectors, uplinks, proxy, tenants } = replica;
  const peers = [...(routing?.bgpPeers ?? []), ...(routing?.evpnPeers ?? []), ...reflectors];
  return render('firewall.nft.njk', {
    management: MANAGEMENT_NIC,
    uplinks,
    proxy,
    mainMark: MAIN_MARK,
    vxlanPort: VXLAN_PORT,
    peers: [...new Set(peers.map((peer) => peer.ip))],
    tenants: tenants.map((tenant) => tenantValues(tenant, replica)),
  });
}

/** Only the init container may write these. Interfaces that are plugged in later take the `default` ones. */
export function sysctlsOf({ nics }: Replica): Record<string, number> {
  const interfaces = ['all', 'default', ...nics.keys()];
  return {
    // Replies enter on an interface outside their VRF, which reverse-path checks take for spoofing.
    ...Object.fromEntries(interfaces.map((name) => [`net/ipv4/conf/${name}/rp_filter`, 0])),
    'net/ipv4/conf/all/send_redirects': 0,
    'net/ipv4/conf/default/send_redirects': 0,
    'net/ipv4/tcp_l3mdev_accept': 0,
    'net/ipv4/udp_l3mdev_accept': 0,
    'net/ipv4/fib_multipath_hash_policy': 1,
    // With ECMP, a reply can cross another replica than its request did. That one must not take it for a new connection.
    'net/netfilter/nf_conntrack_tcp_loose': 0,
    'net/ipv4/ip_forward': 1,
  };
}
