import { readFileSync } from 'node:fs';
import { Node } from '@keelson/api/core';
import { RouterNodeConfigurationStatus } from '@keelson/api/node-status';
import { buildProgram } from '@keelson/devtools';
import { OPERATOR_NAMESPACE, type ControlPlane } from '@keelson/testing';
import type { Guest, GuestProcess, Machine } from '../../src/guest/index.ts';

export const PASSWORD = 'c0rrect-h0rse';
/** The switch's own address, outside every VRF. */
export const FABRIC_ADDRESS = '198.51.100.1';

// node1 is a numbered neighbour with a password and BFD. node2 has two unnumbered links.
const SWITCH_CONFIG = `
bfd
 profile patient
  detect-multiplier 100
  receive-interval 1000
  transmit-interval 1000
router bgp 64512
 bgp router-id ${FABRIC_ADDRESS}
 no bgp ebgp-requires-policy
 neighbor nodes peer-group
 neighbor nodes remote-as 64514
 neighbor nodes timers connect 5
 neighbor 192.168.11.3 peer-group nodes
 neighbor 192.168.11.3 password ${PASSWORD}
 neighbor 192.168.11.3 bfd profile patient
 neighbor node2a interface peer-group nodes
 neighbor node2b interface peer-group nodes
 address-family ipv4 unicast
  network ${FABRIC_ADDRESS}/32
 exit-address-family
 address-family l2vpn evpn
  neighbor nodes activate
 exit-address-family
`;

/** A node in the guest, with the two programs of its router pod. */
export class RouterNode {
  readonly machine: Machine;
  /** Every agent and FRR that has run here. */
  readonly programs: GuestProcess[] = [];
  agent!: GuestProcess;
  frr!: GuestProcess;
  readonly #plane: ControlPlane;

  constructor(machine: Machine, plane: ControlPlane) {
    this.machine = machine;
    this.#plane = plane;
  }

  /** Joins the cluster, with a token that is bound to this node as a pod's is. */
  async join(): Promise<void> {
    const { name } = this.machine;
    const account = ['keelson-node-status-agent', `--namespace=${OPERATOR_NAMESPACE}`];
    const bound = ['--bound-object-kind=Node', `--bound-object-name=${name}`];
    const token = await this.#plane.kubectl(['create', 'token', ...account, ...bound]);
    await this.machine.sh('cat >/run/kubeconfig', {
      input: readFileSync(this.#plane.kubeconfigFor(token.trim()), 'utf8'),
    });
    await Promise.all([this.machine.forward(Number(new URL(this.#plane.url).port)), this.startFrr()]);
  }

  async startFrr(): Promise<void> {
    this.frr = await this.machine.startFrr(undefined, ['/shared/start-node-frr']);
    this.programs.push(this.frr);
  }

  startAgent(): void {
    const env = { KUBECONFIG: '/run/kubeconfig', POD_NAMESPACE: OPERATOR_NAMESPACE };
    // An emulated machine is slow, so the tests ask for each resync.
    const flags = ['--log-level=debug', '--resync-seconds=3600', '--lease-seconds=600', '--watch-idle-seconds=3600'];
    this.agent = this.machine.start(['node', '/shared/app/dist/agent.mjs', ...flags], { env });
    this.programs.push(this.agent);
  }

  async resync(): Promise<void> {
    await this.machine.sh(`kill -USR2 ${await this.agent.pid()}`);
  }

  metrics(): Promise<string> {
    return this.machine.sh(`exec 3<>/dev/tcp/127.0.0.1/8080; printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3`);
  }

  inRouter(script: string): Promise<string> {
    return this.machine.sh('nsenter --net=/run/netns/perouter bash -e', { input: script });
  }

  async status(): Promise<RouterNodeConfigurationStatus['status']> {
    const target = { name: this.machine.name, namespace: OPERATOR_NAMESPACE };
    return (await this.#plane.client.get(RouterNodeConfigurationStatus, target))?.status;
  }
}

export interface Fabric {
  readonly tor: Machine;
  readonly node1: RouterNode;
  readonly node2: RouterNode;
}

/** A switch and two nodes, with FRR running everywhere and no agent yet. */
export async function buildFabric(guest: Guest, plane: ControlPlane): Promise<Fabric> {
  guest.share(await buildProgram('node-status', 'agent'), 'app/dist/agent.mjs');
  guest.share('operators/node-status/templates', 'app/templates');
  guest.share('deploy/images/node-router/start-node-frr', 'start-node-frr');
  for (const [index, name] of ['node1', 'node2'].entries()) {
    const annotations = { 'openpe.io/nodeindex': String(index) };
    await plane.client.create(Node.draft({ metadata: { name, labels: { name }, annotations } }));
  }

  const [tor, one, two] = await Promise.all([guest.machine('tor'), guest.machine('node1'), guest.machine('node2')]);
  await tor.connect('node1', one, 'fabric0');
  await tor.connect('node2a', two, 'fabric0');
  await tor.connect('node2b', two, 'fabric1');
  await tor.sh(`ip address add 192.168.11.2/24 dev node1; ip address add ${FABRIC_ADDRESS}/32 dev lo
    sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1`);
  await one.sh('ip address add 192.168.11.3/24 dev fabric0; ip route add default via 192.168.11.2');

  const [node1, node2] = [new RouterNode(one, plane), new RouterNode(two, plane)];
  await Promise.all([tor.startFrr(SWITCH_CONFIG), node1.join(), node2.join(), startOpenVswitch(two)]);
  return { tor, node1, node2 };
}

function startOpenVswitch(machine: Machine): Promise<string> {
  return machine.sh(`mkdir /run/openvswitch; cd /run/openvswitch
    ovsdb-tool create conf.db
    ovsdb-server "$PWD/conf.db" --remote=punix:db.sock --detach
    ovs-vsctl --no-wait init
    ovs-vswitchd --detach`);
}

/** A BGP speaker in the host's own network, as MetalLB or Calico would be. */
export function startHostSpeaker(machine: Machine, config: string): GuestProcess {
  const script = 'mount -t tmpfs tmpfs /run/frr; mount -t tmpfs tmpfs /etc/frr; cat >/etc/frr/frr.conf; exec start-frr';
  return machine.start(['unshare', '--mount', 'sh', '-ec', script], { input: config });
}
