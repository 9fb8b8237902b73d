import type { ExternalVLAN, ResolvedPeer } from '@keelson/api/edge-router';
import * as kubeOvn from '@keelson/api/kube-ovn';
import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import { addressOf } from '../shared/prefixes.ts';
import { ipv4Address, ipv4Cidr, subnetFailure } from '../shared/subnets.ts';
import { effectivePeers, type PeerDefaults } from './fabric-peers.ts';
import type { Inventory } from './inventory.ts';
import type { VlanRequest } from './vlan-request.ts';

export interface VlanContext {
  readonly namespace: string;
  readonly inventory: Inventory;
  readonly replicas: number;
  readonly asn: number;
  readonly interfaceName: string;
  readonly peerDefaults: PeerDefaults;
  readonly previous: ExternalVLAN | undefined;
}

interface Wire {
  readonly nadName: string;
  readonly vlanID: number | undefined;
  /** Unknown for an attachment that no Kube-OVN Subnet serves. */
  readonly cidr: ip.Cidr | undefined;
  readonly gateway: ip.Address | undefined;
}

function nameWire(
  { wire }: VlanRequest,
  { inventory, namespace }: VlanContext,
): ip.Parsed<Pick<Wire, 'nadName' | 'vlanID'>> {
  if ('nadName' in wire) return E.right(wire);
  const underlay = inventory.underlays.get(wire.underlaySubnet);
  if (!underlay)
    return E.left(`there is no UnderlaySubnet ${wire.underlaySubnet} in namespace ${namespace}; create it`);
  const nadName = underlay.status?.subnetName;
  if (!nadName) return E.left(`waiting for UnderlaySubnet ${wire.underlaySubnet} to be provisioned`);
  return E.right({ nadName, vlanID: underlay.spec.vlanID || undefined });
}

/** A pod with one interface that cannot be set up does not start, so one VPC's mistake here would stop all. */
function findWire(request: VlanRequest, context: VlanContext): ip.Parsed<Wire> {
  const { inventory, namespace, previous } = context;
  return E.flatMap(nameWire(request, context), ({ nadName, vlanID }) => {
    if (!inventory.attachments.has(nadName)) {
      return E.left(`there is no NetworkAttachmentDefinition ${nadName} in namespace ${namespace}; create it`);
    }
    const [subnet] = inventory.byProvider.get(kubeOvn.providerOf(nadName, namespace)) ?? [];
    const failure = previous?.nadName === nadName ? undefined : subnetFailure(subnet);
    if (failure) return E.left(`Kube-OVN refused the subnet of ${nadName}: ${failure}`);
    return E.right({
      nadName,
      vlanID,
      cidr: ipv4Cidr(subnet?.spec.cidrBlock),
      gateway: ipv4Address(subnet?.spec.gateway),
    });
  });
}

function localAddresses(
  { localIPs, peers }: VlanRequest,
  { cidr, gateway }: Wire,
  replicas: number,
): ip.Parsed<readonly string[]> {
  if (localIPs.length < replicas) {
    return E.left(`${replicas} replicas need ${replicas} local addresses, and there are ${localIPs.length}; add more`);
  }
  const used = localIPs.slice(0, replicas);
  const others = new Set([gateway?.toString(), ...peers.map((peer) => peer.ip)]);
  for (const [index, text] of used.entries()) {
    const address = addressOf(text);
    if (ip.specialUse(address) ?? (cidr && !ip.contains(ip.hosts(cidr), address))) {
      return E.left(`the local address ${text} is not a host address of the VLAN${cidr ? `, ${cidr.toString()}` : ''}`);
    }
    if (others.has(text) || used.indexOf(text) < index) {
      return E.left(
        `the local address ${text} is also another replica's, a neighbour's or the gateway's; choose another`,
      );
    }
  }
  return E.right(used);
}

function withPath(peer: ResolvedPeer, { cidr, gateway }: Wire, ownAsn: number): ip.Parsed<ResolvedPeer> {
  const address = addressOf(peer.ip);
  const special = ip.specialUse(address);
  if (special && special !== 'link-local')
    return E.left(`the neighbour ${peer.ip} is a ${special} address; correct it`);
  if (!cidr || ip.contains(cidr, address)) return E.right(peer);
  return peer.multihopTTL || peer.asn === ownAsn
    ? E.right({ ...peer, via: gateway?.toString() })
    : E.left(`the neighbour ${peer.ip} is outside the VLAN, ${cidr.toString()}; correct it, or set its multihopTTL`);
}

export function resolveVlan(request: VlanRequest, context: VlanContext): ip.Parsed<ExternalVLAN> {
  const localASN = request.localASN ?? context.asn;
  return pipe(
    E.Do,
    E.apS('effective', effectivePeers(request.peers, context.peerDefaults)),
    E.apS('wire', findWire(request, context)),
    E.bind('localIPs', ({ wire }) => localAddresses(request, wire, context.replicas)),
    E.bind('peers', ({ effective, wire }) =>
      E.traverseArray((peer: ResolvedPeer) => withPath(peer, wire, localASN))(effective),
    ),
    E.map(({ wire: { nadName, vlanID }, localIPs, peers }) => ({
      nadName,
      vlanID,
      localIPs,
      localASN,
      peers,
      interfaceName: context.interfaceName,
      peerIP: (peers.find(({ defaultRoute }) => defaultRoute) ?? peers[0])?.ip ?? '',
    })),
  );
}

/** An address is unique on a wire, which two attachments share when they carry the same tag. */
export function addressClaims({ nadName, vlanID, localIPs }: ExternalVLAN, namespace: string): string[] {
  return localIPs.flatMap((address) => [
    `the address ${address} on ${namespace}/${nadName}`,
    ...(vlanID ? [`the address ${address} on VLAN ${vlanID}`] : []),
  ]);
}
