// From a tenant's pod to a host in the fabric, with nothing stood in for: Kube-OVN, Multus and its dynamic networks
// controller, the network operator, and two router replicas on the guest node.
import { afterAll, beforeAll, describe, expect } from '@jest/globals';
import { conditionOf } from '@keelson/api';
import { isPodReady, Pod } from '@keelson/api/core';
import { ATTACH_LABEL, AZEdgeRouter, EVPNPolicy } from '@keelson/api/edge-router';
import * as ovn from '@keelson/api/kube-ovn';
import { NETWORK_STATUS_ANNOTATION, NETWORKS_ANNOTATION } from '@keelson/api/multus';
import { Subnet, VPC } from '@keelson/api/network';
import { waitForGone, waitForReady, waitForReason } from '@keelson/testing';
import { kubeOvnKinds } from '@keelson/testing/kube-ovn';
import { bytesOnPod } from '../../operators/edge-router/src/router/pod-room.ts';
import { testIf, useCluster, waitUntil } from '../src/harness/index.ts';
import { say } from '../src/system/progress.ts';
import { nbctl } from '../src/tenant/northbound.ts';
import { BFD, customer, FABRIC_ASN, fabricPod, underlayOf, UPLINK } from './edge-router/fabric.ts';
import { Replica } from './edge-router/replica.ts';
import { Workload } from './edge-router/workload.ts';

const cluster = useCluster({ kubeOvn: true });
const { client } = cluster;
const canRun = cluster.provider === 'lab' && cluster.hasKubeOvn;
const realTest = testIf(canRun, 'CLUSTER=lab and NEIGHBOURS=real');
const patience = { timeoutMs: 900_000 };

const MODES = ['evpn', 'bgp-per-vrf'].map((mode, index) => {
  const [first, ...later] = ['shop', 'mail', 'wiki'].map((name, at) =>
    customer(`${name}${index}`, 10 * (index + 1) + at, mode),
  );
  return { mode, first, later };
});
let node, image, uplink, edge, tenants;

const inEdge = (name) => ({ name, namespace: edge });
const ofTenant = (name) => ({ name, namespace: tenants });
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

async function provision(draft) {
  return waitForReady(client, draft.kind, (await client.apply(draft)).metadata, patience);
}

async function workloadIn(vpcRef, cidrBlock, zone = 'a') {
  const metadata = { ...ofTenant(`${vpcRef}-${zone}`), labels: { zone } };
  const { status } = await provision(Subnet.draft({ metadata, spec: { vpcRef, cidrBlock } }));
  return Workload.start(cluster, image, ofTenant(metadata.name), status.realName);
}

/** The VPC with a pod in it, and its VLAN or its VNI. */
async function prepare({ name, subnet, vlan, vni }) {
  await provision(VPC.draft({ metadata: { ...ofTenant(name), labels: { [ATTACH_LABEL]: 'true' } }, spec: {} }));
  const targets = ['evpn', 'evpn-b'].map((router) => ({
    azEdgeRouterRef: { name: router, vpc: `${tenants}/${name}` },
  }));
  if (vlan) await provision(underlayOf(vlan, edge, node));
  else await client.apply(EVPNPolicy.draft({ metadata: inEdge(name), spec: { vni, rd: `1:${vni}`, targets } }));
  return workloadIn(name, subnet);
}

function routerOf(mode, customers, name = mode, more = {}) {
  const vpcVLANs = customers.map(({ name: vpc, vlan }) => ({
    vpc: `${tenants}/${vpc}`,
    underlaySubnet: vlan?.name,
    localIPs: vlan?.routers.slice(0, 2),
    peerIP: vlan?.gateway,
  }));
  const toFabric =
    mode === 'evpn'
      ? {
          asn: FABRIC_ASN,
          vlan: { name: uplink },
          vlanGateway: UPLINK.gateway,
          evpnPeers: [{ ip: UPLINK.gateway, asn: FABRIC_ASN }],
        }
      : { asn: 65040, perVRFTransit: { peerASN: FABRIC_ASN, vpcVLANs } };
  const spec = {
    ovnTransitMode: mode,
    replicaCount: 2,
    nodeSelector: node.selector,
    allowColocatedReplicas: true,
    dynamicTransitNICs: true,
    transitSubnet: { cidr: '172.31.0.0/24' },
    vpcs: { list: customers.map((each) => ofTenant(each.name)), subnetLabelSelector: { matchLabels: { zone: 'a' } } },
    bfd: { ...BFD, internal: { enabled: true }, external: { enabled: true } },
    ...toFabric,
  };
  return AZEdgeRouter.draft({ metadata: inEdge(name), spec: { ...spec, ...more } });
}

/** Applies the router, and waits until every replica serves exactly its VPCs. */
async function serve(draft) {
  const { metadata, spec } = await client.apply(draft);
  const servesAll = ({ vpcs }) => vpcs.length === spec.vpcs.list.length;
  await waitForReady(client, AZEdgeRouter, metadata, patience);
  await node.favour('bfdd');
  await waitUntil(
    `${metadata.name} serves its VPCs`,
    async () => {
      const router = await client.get(AZEdgeRouter, metadata);
      const unmet = ['Ready', 'VPCsAttached', 'BFDReady']
        .map((type) => conditionOf(router, type))
        .filter((it) => it?.status !== 'True' || it.observedGeneration !== metadata.generation);
      if (unmet.length > 0) throw new Error(unmet.map((it) => it?.message).join('; '));
      return router.status.replicas?.filter(servesAll).length === spec.replicaCount;
    },
    patience,
  );
}

async function remove(name) {
  await client.delete(AZEdgeRouter, inEdge(name));
  await waitForGone(client, AZEdgeRouter, inEdge(name), patience);
}

/** The policy that sends the VPC's traffic out, as OVN holds it. */
async function egressOf({ subnet }) {
  const find = ['find', 'Logical_Router_Policy', 'priority=100', `match="ip4.src == ${subnet}"`];
  const columns = await nbctl(cluster, '--bare', '--columns=nexthops,bfd_sessions', ...find);
  const [nextHops, sessions] = columns.split('\n').map((line) => line.split(' ').filter(Boolean));
  return { nextHops, sessions };
}

beforeAll(async () => {
  if (!canRun) return;
  await cluster.installKinds(kubeOvnKinds);
  const values = { replicas: 1, northboundAddress: 'tcp:ovn-nb.kube-system:6641' };
  await cluster.installChart('edge-router', { values });
  await cluster.installChart('network', { values: { replicas: 1 } });
  [edge, tenants] = await Promise.all(['edge', 'tenants'].map((prefix) => cluster.createNamespace(prefix)));
  image = await cluster.image('edge-router');
  node = await cluster.addGuestNode(['edge-router']);
  const customers = MODES.flatMap(({ first, later }) => [first, ...later]);
  await client.apply(fabricPod(image, edge, node, customers));
  await waitUntil('the fabric runs', () => cluster.exec('fabric', ['test', '-e', '/run/frr/started'], inEdge()));
  uplink = (await provision(underlayOf(UPLINK, edge, node))).status.subnetName;
}, 3_600_000);

describe.each(MODES)('in $mode mode', ({ mode, first, later }) => {
  let workload: Workload, replicas: Replica[];

  /** Pings the addresses, and gives those that each of the routers' pods carried. */
  async function carried(addresses, pods = replicas) {
    const pinged = () => Promise.all(pods.map((replica) => replica.pinged()));
    await pinged();
    await workload.ping(addresses);
    return pinged();
  }

  const spread = () =>
    waitUntil('both replicas carry pings', async () => {
      const shares = await carried(first.hosts);
      return shares.every((share) => share.length > 0) && shares;
    });

  /** Two flows through each replica. Each packet costs the emulated node a millisecond or more. */
  const flowsOfEach = async (): Promise<string[][]> => (await spread()).map((share) => share.slice(0, 2));

  beforeAll(async () => {
    if (!canRun) return;
    workload = await prepare(first);
    await serve(routerOf(mode, [first]));
    replicas = await Promise.all([0, 1].map((ordinal) => Replica.find(cluster, inEdge(`${mode}-${ordinal}`))));
  }, 3_600_000);

  afterAll(() => canRun && remove(mode));

  realTest("a tenant's pod reaches a host in the fabric through both replicas", async () => {
    const shares: string[][] = await spread();
    expect(shares.flat().sort()).toEqual(first.hosts);
    const sources = first.vlan ? first.vlan.routers.slice(0, 2) : [workload.address];
    expect(sources.map((source) => `fabric ${source} tcp`)).toContain(await workload.ask(first.hosts[0]));
  });

  realTest("the host reaches the pod at the pod's own address", async () => {
    const ping = ['ip', 'netns', 'exec', first.name, 'ping', '-c', '1', '-W', '5', workload.address];
    expect(await cluster.exec('fabric', ping, inEdge())).toContain('1 received');
  });

  realTest('plugging VPCs in and out drops no ping of another, and restarts no pod', async () => {
    const newcomers = await Promise.all(later.map(prepare));
    const pings = await workload.stream((await flowsOfEach()).flat());
    await serve(routerOf(mode, [first, ...later]));
    for (const [index, { name, hosts }] of later.entries()) {
      await waitUntil(`${name} reaches its host`, () => newcomers[index].ping(hosts));
    }
    await expect(newcomers[0].ping([first.hosts[0]])).rejects.toThrow('no answer');
    await serve(routerOf(mode, [first, later[1]]));
    const transitSubnets = async () =>
      (await client.list(ovn.Subnet)).filter(({ spec }) => spec.provider?.startsWith(`${mode}-transit`)).length;
    await waitUntil("the first newcomer's link is gone", async () => (await transitSubnets()) === 2, patience);

    const flows = await pings.stop();
    say(
      `  ${mode}: ${sum(flows.map(({ lost }) => lost.length))} of ${sum(flows.map(({ sent }) => sent))} pings were lost.`,
    );
    expect(flows.filter(({ lost }) => lost.length > 0)).toEqual([]);
    await newcomers[1].ping(later[1].hosts);
    for (const { pod } of replicas) {
      const { metadata, status } = await client.get(Pod, pod.metadata);
      expect([metadata.uid, ...status.containerStatuses.map((it) => it.restartCount)]).toEqual([
        pod.metadata.uid,
        0,
        0,
      ]);
    }
  });

  realTest("a VPC takes no more of a pod's annotations than the operator reckons with", async () => {
    const { resolvedAZVPCs } = (await client.get(AZEdgeRouter, inEdge(mode))).status;
    const { annotations } = (await client.get(Pod, inEdge(`${mode}-0`))).metadata;
    const vpc = resolvedAZVPCs.find(({ vpcName }) => vpcName === first.name);
    const names = [vpc.transitSubnet, ...(vpc.externalVLAN ? [vpc.externalVLAN.nadName] : [])];
    const shareOf = (name) => {
      const entryIn = (key, indent?) => {
        const own = JSON.parse(annotations[key]).filter((entry) => entry.name.split('/').at(-1) === name);
        return JSON.stringify(own, undefined, indent).length;
      };
      const ofKubeOvn = Object.entries(annotations).filter(([key]) => key.startsWith(`${name}.${edge}.`));
      return ofKubeOvn.flat().join('').length + entryIn(NETWORKS_ANNOTATION) + entryIn(NETWORK_STATUS_ANNOTATION, 4);
    };
    const [taken, reckoned] = [names.map(shareOf), bytesOnPod(vpc, edge)];
    say(`  ${mode}: the interfaces ${names.join(' and ')} take ${taken.join(' and ')} bytes, reckoned as ${reckoned}.`);
    expect(reckoned).toBeGreaterThanOrEqual(sum(taken));
    expect(reckoned).toBeLessThan(1.25 * sum(taken));
  });

  realTest("BFD moves a frozen replica's traffic to the other, and back when it thaws", async () => {
    await waitUntil('BFD guards both next hops', async () => (await egressOf(first)).sessions.length === 2);
    for (const [index, frozen] of replicas.entries()) {
      const shares = await flowsOfEach();
      const pings = await workload.stream(shares.flat());
      await frozen.freeze();
      try {
        await pings.flowing();
        const flows = await pings.stop();
        const gapMs = Math.max(...flows.map(({ longestGapMs }) => longestGapMs));
        say(`  ${mode}: with replica ${index} frozen, the longest gap in any flow was ${gapMs} ms.`);
        const interrupted = flows.filter(({ lost }) => lost.length > 0).map(({ to }) => to);
        expect(interrupted).toEqual(expect.arrayContaining(shares[index]));
        // Kubernetes has noticed nothing, so it was BFD.
        expect(isPodReady(await client.get(Pod, frozen.pod.metadata))).toBe(true);
        expect((await egressOf(first)).nextHops).toHaveLength(2);
        await waitForReason(client, AZEdgeRouter, inEdge(mode), 'SessionsDown', 'BFDReady');
      } finally {
        await frozen.thaw();
      }
      await waitUntil('its sessions are back', async () => {
        const { stdout } = await cluster.tryExec(
          'fabric',
          ['ip', 'route', 'show', 'vrf', first.name, first.subnet],
          inEdge(),
        );
        return stdout.match(/nexthop/g)?.length === 2;
      });
    }
    await spread();
  });

  if (mode === 'evpn') {
    realTest('with peers, traffic between two zones crosses the fabric, with its own addresses', async () => {
      const far = await workloadIn(first.name, `10.${first.number}.2.0/24`, 'b');
      const zoneB = {
        replicaCount: 1,
        transitSubnet: { cidr: '172.31.1.0/24' },
        vpcs: { list: [ofTenant(first.name)], subnetLabelSelector: { matchLabels: { zone: 'b' } } },
      };
      await serve(routerOf(mode, [first], 'evpn-b', zoneB));
      const ofB = await Replica.find(cluster, inEdge('evpn-b-0'));
      const crossings = async () => {
        const [a0, a1, b] = await carried([far.address], [...replicas, ofB]);
        return { a: [...a0, ...a1], b };
      };
      expect(await crossings()).toEqual({ a: [], b: [] });

      await serve(routerOf(mode, [first], mode, { peerAZEdgeRouters: ['evpn-b'] }));
      await serve(routerOf(mode, [first], 'evpn-b', { ...zoneB, peerAZEdgeRouters: [mode] }));
      await waitUntil('both routers carry it', async () =>
        expect(await crossings()).toEqual({ a: [far.address], b: [far.address] }),
      );
      expect(await workload.ask(far.address)).toBe(`${first.name}-b ${workload.address} tcp`);
      expect(await far.ask(workload.address)).toBe(`${first.name}-a ${far.address} tcp`);

      await remove('evpn-b');
      await waitUntil('OVN carries it again', async () => expect(await carried([far.address])).toEqual([[], []]));
    });
  }
});
