// A cluster in use on the released charts and images, which are built from the repository's history, moves to this checkout.
import { beforeAll, expect, test } from '@jest/globals';
import { isReady, keyOf } from '@keelson/api';
import { VMBackup, VMRestore } from '@keelson/api/backup';
import { OPERATORS, OUR_KINDS } from '@keelson/api/catalogue';
import { Pod } from '@keelson/api/core';
import { AZEdgeRouter } from '@keelson/api/edge-router';
import { KubeVRoleBinding, User } from '@keelson/api/iam';
import { EIp, ElasticIP, FIp, NATGateway, SecurityGroup, Subnet, VPC } from '@keelson/api/network';
import { waitFor } from '@keelson/testing';
import { certManager, certManagerKinds } from '@keelson/testing/cert-manager';
import { createExternalNetworks, kubeOvn, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import { DISK_SHAPES } from '@keelson/testing/kubevirt';
import { BackupSite, LOCATION } from '../src/backup/site.ts';
import { useCluster, waitUntil } from '../src/harness/index.ts';
import { Central } from '../src/ovn/central.ts';
import { createOrganization, createProject, startServer, type RunningServer } from '../src/tenant/index.ts';
import { census, settled } from './upgrade/census.ts';
import { provideVpcDns } from './upgrade/vpc-dns.ts';

const RELEASED = 'eceec54';
const CHARTS = OPERATORS.map(({ name }) => name);
const values = { replicas: 1 };
const patience = { timeoutMs: 600_000 };

const cluster = useCluster({ kubeOvn: true });
const { client } = cluster;
let site: BackupSite;
let central: Central;
let organization: string, shop: string, office: string, platform: string;
let server: RunningServer;
let hashes: Record<string, string>;
let snapshot: string;
let before: { census: object; facts: object };

const create = (kind, namespace: string, name: string, spec: object) =>
  waitUntil(`${kind.kind} ${name} is admitted`, () =>
    client.apply(kind.draft({ metadata: { namespace, name }, spec })),
  );

async function ended(kind, name: string) {
  const { status } = await waitFor(
    client,
    kind,
    { namespace: shop, name },
    (live) => /Ready|Failed/.test(live.status?.phase),
    patience,
  );
  expect([status.phase, status.failure]).toEqual(['Ready', undefined]);
}

function allReady() {
  const check = async () => {
    const kinds = OUR_KINDS.filter(({ definition }) => !definition.record);
    const objects = await Promise.all(kinds.map((kind) => client.list(kind)));
    const mine = objects
      .flat()
      .filter(({ metadata }) => [organization, shop, office, platform].includes(metadata.namespace));
    const unready = mine.filter((object) => !isReady(object));
    expect(unready.map(({ kind, metadata, status }) => [kind, keyOf(metadata), status?.conditions])).toEqual([]);
  };
  return waitUntil('everything is Ready', check, patience);
}

/** What tenants and OVN's clients would notice. */
async function facts() {
  const addressesOf = async (kind, namespace: string) =>
    (await client.list(kind, { namespace })).map(({ status }) => status.ipAddress);
  const pod = await client.get(Pod, server);
  return {
    addresses: [...(await addressesOf(EIp, shop)), ...(await addressesOf(ElasticIP, office))],
    pod: [pod.metadata.uid, pod.status.podIP, pod.status.containerStatuses[0].restartCount],
    mayRead: await cluster.kubectl('--as=oidc:alice', 'auth', 'can-i', 'get', 'configmaps', `--namespace=${shop}`),
    switches: await central.switches(),
    clusterIDs: [(await central.database('northbound')).clusterID, (await central.database('southbound')).clusterID],
  };
}

async function addTenants() {
  organization = await createOrganization(cluster, 'acme');
  shop = (await createProject(cluster, organization, 'shop', { cidrBlock: '10.20.0.0/24' })).namespace;
  await create(Subnet, shop, 'databases', { vpcRef: 'default', cidrBlock: '10.20.1.0/24' });
  await create(FIp, shop, 'door', { ipAddress: '10.20.0.50' });
  await create(User, 'keelson-iam', 'alice', { sub: 'alice' });
  await create(KubeVRoleBinding, shop, 'alice', { subject: 'alice', roleRef: 'viewer' });
  server = await startServer(cluster, await cluster.image('node'), { namespace: shop, name: 'app' });

  office = await cluster.createNamespace('office');
  const web = { policy: 'allow', protocol: 'tcp', portRangeMin: 80, remoteType: 'address', remoteAddress: '0.0.0.0/0' };
  await create(VPC, office, 'desks', {});
  await create(Subnet, office, 'floor', { vpcRef: 'desks', cidrBlock: '10.31.0.0/24' });
  await create(SecurityGroup, office, 'web', { ingressRules: [web] });
  await create(ElasticIP, office, 'public', { natGatewayRef: 'exit' });
  const snatRules = [{ cidr: '10.31.0.0/24', eipRef: 'public' }];
  await create(NATGateway, office, 'exit', { vpcRef: 'desks', subnetRef: 'floor', snatRules });
}

async function addBackup() {
  await site.addLocation(shop);
  hashes = await site.addVm(shop, 'web', { root: { content: DISK_SHAPES.gpt('root', 64 * 2 ** 20) }, data: 8 });
  await create(VMBackup, shop, 'old', { vmName: 'web', storageLocation: LOCATION });
  await ended(VMBackup, 'old');
}

async function addPlatform() {
  platform = await cluster.createNamespace('platform');
  await create(AZEdgeRouter, platform, 'edge', { replicaCount: 1, asn: 65000 });
  central = new Central({ cluster, client }, platform, 'ovn');
  await central.create({ southbound: { replicas: 1 }, northd: { deployment: { replicas: 1 } } });
  await central.nbctl('ls-add', 'saved');
  snapshot = await central.backUpAfter(undefined);
  await central.nbctl('ls-add', 'unsaved');
}

beforeAll(async () => {
  await cluster.reserveCharts(CHARTS);
  await cluster.standIn(certManagerKinds, certManager);
  if (await cluster.standIn(kubeOvnKinds, kubeOvn)) await createExternalNetworks(client);
  await provideVpcDns(cluster);
  site = await BackupSite.start(cluster);
  await Promise.all(CHARTS.map((name) => cluster.installChart(name, { commit: RELEASED, values })));
  await Promise.all([addTenants().then(addBackup), addPlatform()]);
});

test('the released charts serve tenants, a backup, an edge router and an OVNCentral', async () => {
  await waitUntil('the office has its address', () =>
    cluster.kubectl('wait', 'keelson', '--all', '--for=condition=Ready', `--namespace=${office}`),
  );
  for (const name of CHARTS) await settled(cluster, name);
  before = { census: await census(cluster), facts: await facts() };
  expect(Object.keys(before.census)).toEqual(
    expect.arrayContaining([
      `v1 Namespace ${shop}`,
      `v1 Secret ${shop}/ssh-keypair-default`,
      `kubeovn.io/v1 Vpc ${shop}`,
      `apps/v1 StatefulSet ${platform}/edge`,
      `v1 PersistentVolumeClaim ${platform}/db-ovn-nb-0`,
    ]),
  );
  expect(before.facts).toMatchObject({
    addresses: [expect.any(String), expect.any(String), expect.any(String)],
    switches: ['saved', 'unsaved'],
    clusterIDs: [expect.any(String), expect.any(String)],
  });
});

test('the released iam makes a Project on the upgraded network', async () => {
  await cluster.installChart('network', { flags: ['--reuse-values'] });
  const { gatewayAddress } = await createProject(cluster, organization, 'between', { cidrBlock: '10.21.0.0/24' });
  expect(gatewayAddress).not.toBe('');
});

test('with every chart upgraded, all is Ready again and no child was made anew', async () => {
  const { installedImage } = await central.status();
  // Half of them keep the released chart's defaults, which lack every newer value.
  const upgrade = (name: string) =>
    cluster.installChart(name, /iam|backup/.test(name) ? { flags: ['--reuse-values'] } : { values });
  await Promise.all(CHARTS.filter((name) => name !== 'network').map(upgrade));
  await waitUntil(
    'OVN runs the new image',
    async () => (await central.status()).installedImage !== installedImage,
    patience,
  );
  for (const name of CHARTS) await settled(cluster, name);
  await allReady();

  expect(await census(cluster)).toMatchObject(before.census);
  expect(await facts()).toEqual(before.facts);
});

test('the old backup is restored with equal hashes', async () => {
  await create(VMRestore, shop, 'copy', { backupName: 'old', targetVMName: 'copy' });
  await ended(VMRestore, 'copy');
  expect(await site.hashesOf(shop, 'copy')).toEqual(hashes);
});

test('so is the old OVN snapshot', async () => {
  expect((await central.restore({ snapshot })).status.phase).toBe('Completed');
  expect(await central.switches()).toEqual(['saved']);
});
