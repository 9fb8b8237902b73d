import * as ip from '@keelson/ip';
import { bfdPeers, bgpNeighbors } from '@keelson/router';
import { PATIENT_BFD } from './site.ts';

/** An FRR that is not ours: a fabric router or a speaker. It filters nothing, so it shows all that it is sent. */
export function plainFrr({ asn, routerId, peers, announce = [], peerLines = [], withBfd = [], bfdLines = [] }) {
  const session = ([address, remoteAs]) =>
    [
      `remote-as ${remoteAs}`,
      'timers connect 5',
      ...peerLines,
      ...(withBfd.includes(address) ? ['bfd profile patient'] : []),
    ].map((line) => ` neighbor ${address} ${line}`);
  return [
    'bfd',
    ' profile patient',
    `  detect-multiplier ${PATIENT_BFD.multi}`,
    `  transmit-interval ${PATIENT_BFD.minTx}`,
    `  receive-interval ${PATIENT_BFD.minRx}`,
    ' exit',
    ...bfdLines,
    'exit',
    `router bgp ${asn}`,
    ` bgp router-id ${routerId}`,
    ' no bgp ebgp-requires-policy',
    ' no bgp network import-check',
    ...Object.entries(peers).flatMap(session),
    ' address-family ipv4 unicast',
    ...announce.map((prefix: string) => `  network ${prefix}`),
    '',
  ].join('\n');
}

/** Each prefix that the machine has learned, with its next hops. */
export async function learnedBy(machine) {
  const { routes = {} } = JSON.parse(await machine.sh(`vtysh -d bgpd -c 'show bgp ipv4 unicast json'`));
  const nextHops = (paths) =>
    paths
      .filter(({ pathFrom, peerId }) => pathFrom === 'external' && peerId !== '(unspec)')
      .map(({ nexthops }) => nexthops[0].ip);
  return Object.fromEntries(
    Object.entries(routes)
      .map(([prefix, paths]) => [prefix, nextHops(paths).sort()])
      .filter(([, hops]) => hops.length > 0),
  );
}

/** The prefixes that BGP has put into a VRF's table in the kernel. */
export async function installedIn(machine, vrf) {
  const routes = JSON.parse(await machine.sh(`ip -j route show vrf ${vrf} protocol bgp`));
  return routes.map(({ dst }) => dst).sort();
}

/** Everything that a dropped BGP or BFD session would change. */
export async function sessionHistory(machine) {
  const neighbors = ip.orThrow(await bgpNeighbors(machine.run));
  const counters = JSON.parse(await machine.sh(`vtysh -d bfdd -c 'show bfd peers counters json'`));
  return {
    bgp: neighbors
      .map(({ vrf, peer, state, connectionsEstablished }) => `${vrf} ${peer} ${state} ${connectionsEstablished}`)
      .sort(),
    bfd: counters.map((peer) => `${peer.peer} up ${peer['session-up']} down ${peer['session-down']}`).sort(),
  };
}

export const bfdPeersUp = async (machine) =>
  ip
    .orThrow(await bfdPeers(machine.run))
    .filter(({ status }) => status === 'up')
    .map(({ peer }) => peer)
    .sort();
