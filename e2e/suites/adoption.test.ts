import { afterEach, beforeAll, expect } from '@jest/globals';
import {
  isAdopted,
  isReady,
  ownerIdOf,
  type Condition,
  type Conditioned,
  type Kind,
  type KubeObject,
} from '@keelson/api';
import { Namespace, Pod } from '@keelson/api/core';
import { Project } from '@keelson/api/iam';
import * as ovn from '@keelson/api/kube-ovn';
import {
  EIp,
  ElasticIP,
  FIp,
  FIXED_ADDRESSES_ANNOTATION,
  NATGateway,
  SecurityGroup,
  Subnet,
  VPC,
} from '@keelson/api/network';
import { eventually, waitForGone, waitForReason } from '@keelson/testing';
import { HandMade, kubeOvn, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import { keelson } from '../src/demo/plugin.ts';
import { realTest, useCluster } from '../src/harness/index.ts';
import { run } from '../src/system/run.ts';
import {
  createOrganization,
  fromPod,
  serveOutside,
  serverPorts,
  startServer,
  type RunningServer,
} from '../src/tenant/index.ts';
import { setNodeAside } from './adoption/spare-node.ts';
import { startStream, type Tally } from './adoption/stream.ts';
import { answered, patience, unanswered } from './network/tenant.ts';

const cluster = useCluster({ kubeOvn: true });
const { client } = cluster;
const OWNERS: Kind<KubeObject & Conditioned<Condition>>[] = [
  VPC,
  Subnet,
  SecurityGroup,
  EIp,
  FIp,
  NATGateway,
  ElasticIP,
];

beforeAll(async () => {
  await cluster.standIn(kubeOvnKinds, kubeOvn);
  await cluster.installChart('iam');
  await cluster.installChart('network');
});

/** The harness cannot delete what is protected, nor does it know what was made by hand. */
const cleanUps: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** The webhooks refuse until their caches show that the protection is off. */
const remove = (kind, target) => eventually(() => expect(client.delete(kind, target)).resolves.toBeUndefined());

async function site(prefix: string) {
  const spare = await setNodeAside(cluster);
  cleanUps.push(spare.giveBack);
  const namespace = await cluster.createNamespace(prefix, { 'pod-security.kubernetes.io/enforce': 'baseline' });
  const old = new HandMade(client, namespace, patience);
  const image = await cluster.image('node');
  const server = (name: string, choices: Record<string, string> = {}) => {
    const annotations = Object.fromEntries(
      Object.entries(choices).map(([suffix, value]) => [ovn.podAnnotation('ovn', suffix), value]),
    );
    return startServer(cluster, image, { name, namespace, annotations });
  };
  const removePods = () => cluster.kubectl('delete', 'pods', '--all', '-n', namespace);
  cleanUps.push(async () => {
    if (!(await client.get(Namespace, { name: namespace }))) return;
    await unprotect(namespace);
    await removePods();
    await remove(Namespace, { name: namespace });
    // A network that was given back keeps its Project's DNS, which holds the subnet.
    await client.delete(ovn.VpcDns, { name: old.name('shop') });
    await old.remove();
  });
  return { namespace, old, server, spare };
}

const ownersIn = async (namespace: string, kinds = OWNERS) =>
  (await Promise.all(kinds.map((kind) => client.list(kind, { namespace })))).flat();

const allReady = (namespace: string, kinds = OWNERS) =>
  eventually(async () => {
    const unready = (await ownersIn(namespace, kinds)).filter((owner) => !isReady(owner));
    expect(unready.map(({ kind, metadata, status }) => [kind, metadata.name, status?.conditions])).toEqual([]);
  }, patience);

const unprotect = (namespace: string) =>
  cluster.kubectl('annotate', 'keelson', '--all', '-n', namespace, 'keelson.dev/protected-');

async function imported(...args: string[]) {
  const { stdout, stderr } = await keelson(cluster, 'import', '--mark', ...args);
  expect(stderr).toContain('left out 0 objects');
  return stdout;
}

const udp = (from: RunningServer | 'outside', host = '', port: number = serverPorts.udp) =>
  startStream(cluster, from, host, port);

async function expectNoLoss(streams: Record<string, [stop: () => Promise<Tally>, caller: string | undefined]>) {
  const ended = await Promise.all(
    Object.entries(streams).map(async ([path, [stop, caller]]) => ({ path, caller, ...(await stop()) })),
  );
  console.log(ended.map(({ path, sent, answered: back }) => `${path}: ${back} of ${sent} answered`).join('\n'));
  expect(ended.map(({ path, sent, lostAt, callers }) => [path, sent > 0, lostAt, callers])).toEqual(
    ended.map(({ path, caller }) => [path, true, [], [caller]]),
  );
}

realTest('a running network and its namespace become a Project and are given back, and no packet is lost', async () => {
  const { namespace, old, server, spare } = await site('shop');
  const organization = await createOrganization(cluster, 'acme');
  cleanUps.push(() => unprotect(organization));
  await Promise.all([old.shop('10.80'), old.groups('10.80.0.99')]);
  const [web, db, stranger, outside] = await Promise.all([
    server('web', { logical_switch: old.name('web'), security_groups: old.name('front') }),
    server('db', { logical_switch: old.name('db'), security_groups: old.name('back') }),
    server('stranger', { logical_switch: old.name('web') }),
    serveOutside(cluster),
  ]);
  const door = (await old.make(ovn.OvnEip, 'door', { externalSubnet: 'ext-cloud', type: 'nat' })).spec.v4Ip;
  await old.make(ovn.OvnFip, 'door', { ovnEip: old.name('door'), ipName: `web.${namespace}` });
  const out = (await old.get(ovn.OvnEip, 'out'))?.spec.v4Ip;
  await spare.takeNewPods();
  const [across, egress, inbound] = await Promise.all([
    udp(web, db.address),
    udp(db, outside.address, outside.ports.udp),
    udp('outside', door),
  ]);
  const before = await old.fingerprints();
  const chosen = [`vpc/${old.name('shop')}`, ...['front', 'back'].map((short) => `securitygroup/${old.name(short)}`)];
  const manifests = await imported(...chosen, '--organization', organization);

  // First with a mistake in a route.
  await cluster.apply(manifests.replace('cidr: 0.0.0.0/0', 'cidr: 0.0.0.0/1'));
  await waitForReason(client, VPC, { namespace, name: 'default' }, 'AdoptionBlocked');
  expect(await old.fingerprints()).toEqual(before);
  await cluster.apply(manifests);
  await allReady(organization, [Project]);
  await allReady(namespace);
  expect((await old.objects()).filter((object) => !isAdopted(object))).toEqual([]);
  // The Project names the Vpc's default subnet.
  expect((await old.fingerprints()).filter((print) => !before.includes(print))).toEqual([
    expect.stringMatching(/^Vpc /),
  ]);

  await unanswered(fromPod(cluster, stranger), 'tcp', db.address);
  const newcomer = fromPod(cluster, await server('newcomer'));
  expect((await answered(newcomer, 'tcp', outside.address, outside.ports.tcp)).caller).toBe(out);
  await eventually(async () => expect(await newcomer.resolve('kubernetes.default')).toHaveLength(1), patience);

  // As docs/adoption.md gives it back.
  const adopted = await old.fingerprints();
  await Promise.all([unprotect(organization), unprotect(namespace)]);
  await eventually(() =>
    cluster.kubectl('delete', 'projects.kube-dc.com', namespace, '-n', organization, '--cascade=orphan'),
  );
  await cluster.kubectl('delete', 'keelson', '--all', '-n', namespace, '--cascade=orphan');
  const objects = [
    `namespace/${namespace}`,
    ...(await old.objects()).map(({ kind, metadata }) => `${kind}.kubeovn.io/${metadata.name}`),
  ];
  await cluster.kubectl(
    'annotate',
    ...objects,
    ...['adopt', 'adoption', 'owner', 'applied'].map((key) => `keelson.dev/${key}-`),
  );
  await cluster.kubectl(
    'label',
    ...objects,
    'app.kubernetes.io/managed-by-',
    ...['operator', 'project', 'organization'].map((key) => `keelson.dev/${key}-`),
  );
  expect((await old.objects()).filter(ownerIdOf)).toEqual([]);
  expect(await old.fingerprints()).toEqual(adopted);
  await expectNoLoss({
    'between groups': [across, web.address],
    egress: [egress, out],
    'floating IP': [inbound, outside.address],
  });

  // Adopted once more, all of it goes with the Project.
  await cluster.kubectl('delete', 'pods', '--all', '-n', namespace);
  await cluster.apply(await imported(...chosen, '--organization', organization, '-n', namespace));
  await allReady(organization, [Project]);
  await Promise.all([unprotect(organization), unprotect(namespace)]);
  await remove(Project, { namespace: organization, name: namespace });
  await waitForGone(client, Namespace, { name: namespace }, patience);
  expect(await old.objects()).toEqual([]);
});

realTest('a NAT gateway, and a router on the implied external network, are adopted and lose no packet', async () => {
  const { namespace, old, server, spare } = await site('office');
  await Promise.all([old.office('10.81'), old.make(ovn.Vpc, 'routed', { enableExternal: true })]);
  await old.patch(ovn.Subnet, 'desks', { metadata: { annotations: { [FIXED_ADDRESSES_ANNOTATION]: namespace } } });
  await old.make(ovn.Subnet, 'lab', { vpc: old.name('routed'), cidrBlock: '10.82.0.0/24' });
  const [desk, probe, beyond, neighbour] = await Promise.all([
    server('desk', { logical_switch: old.name('desks'), ip_address: '10.81.0.10' }),
    server('probe', { logical_switch: old.name('lab') }),
    serveOutside(cluster, ovn.DEFAULT_NAT_SUBNET),
    serveOutside(cluster, 'external'),
  ]);
  const wayBack = ['10.82.0.0/24', 'via', (await old.get(ovn.OvnEip, 'routed-external'))?.spec.v4Ip ?? ''];
  await run(['ip', 'route', 'replace', ...wayBack]);
  cluster.defer(() => run(['ip', 'route', 'delete', ...wayBack]));
  const address = (await old.get(ovn.IptablesEIP, 'public'))?.status?.ip;
  const gatewayPod = async () =>
    (await client.get(Pod, { namespace: 'kube-system', name: ovn.natGatewayPodName(old.name('gw')) }))?.metadata.uid;
  await spare.takeNewPods();
  const [snat, dnat, routed, podBefore] = await Promise.all([
    udp(desk, beyond.address, beyond.ports.udp),
    udp('outside', address, 5353),
    udp(probe, neighbour.address, neighbour.ports.udp),
    gatewayPod(),
  ]);

  await cluster.apply(await imported(`vpc/${old.name('office')}`, `vpc/${old.name('routed')}`));
  await allReady(namespace);
  expect((await old.objects()).filter((object) => !isAdopted(object))).toEqual([]);
  expect(
    (
      await answered(
        fromPod(cluster, await server('late', { logical_switch: old.name('desks') })),
        'tcp',
        beyond.address,
        beyond.ports.tcp,
      )
    ).caller,
  ).toBe(address);
  expect(await gatewayPod()).toBe(podBefore);
  await expectNoLoss({ SNAT: [snat, address], DNAT: [dnat, beyond.address], routed: [routed, probe.address] });

  await unprotect(namespace);
  await remove(Namespace, { name: namespace });
  await waitForGone(client, Namespace, { name: namespace }, patience);
  expect(await old.objects()).toEqual([]);
});
