// From Debian 12's OVN 23.03 to Debian 13's 25.03.
import { beforeAll, expect, test } from '@jest/globals';
import { Event } from '@keelson/api/core';
import { labTest, useCluster, waitUntil } from '../src/harness/index.ts';
import { Central, SMALLEST } from '../src/ovn/central.ts';
import { Fabric, type Port } from '../src/ovn/fabric.ts';
import { installOvn } from '../src/ovn/install.ts';

const cluster = useCluster();
let central: Central, previous: { repository: string; tag?: string }, snapshot: string;
let fabric: Fabric, ports: readonly [Port, Port];

const rows = () =>
  central
    .nbctl('--format=csv', '--columns=_uuid,name,ports,acls', 'list', 'Logical_Switch')
    .then((text) => text.split('\n').toSorted());
const memberImages = async () =>
  [...(await central.pods('nb')), ...(await central.pods('sb'))].map(({ spec }) => spec?.containers[0]?.image);

beforeAll(async () => {
  const [, repository = '', tag] = /^(.*):([^:]+)$/.exec(await cluster.image('ovn-previous')) ?? [];
  previous = { repository, tag };
  central = new Central(await installOvn(cluster), await cluster.createNamespace('ovn-upgrade'), 'ovn');
  await central.create({ ...SMALLEST, northbound: { replicas: 3 }, image: previous });
  const commands = Array.from(
    { length: 20 },
    (_, index) =>
      `-- ls-add net${index} -- lsp-add net${index} port${index} -- acl-add net${index} to-lport 5 tcp drop`,
  );
  await central.nbctl('--wait=sb', ...commands.join(' ').split(' '));
  snapshot = await central.backUp();
});

const versionGuard = () => fabric.on('node1', 'ovs-vsctl get Open_vSwitch . external_ids:ovn-match-northd-version');

labTest('chassis that are upgraded first work with the older northd', async () => {
  fabric = new Fabric(cluster, central);
  await fabric.create();
  ports = [await fabric.addPort('net1', 'node1'), await fabric.addPort('net1', 'node2')];
  await fabric.reaches(...ports);
  expect(await versionGuard()).toBe('"false"');
});

test('an upgrade keeps all data, takes down one member at a time, and converts once', async () => {
  expect(await central.inMember('ovn-nb-0', 'ovn-nbctl --version')).toContain('23.03');
  const before = await waitUntil('the schemas are known', async () => {
    const status = await central.status();
    return Boolean(status.northbound?.schemaVersion && status.southbound?.schemaVersion) && status;
  });
  const data = await rows();
  const conversions = new Set<string>();
  let fewestReady = 3;

  await central.patch({ image: null });
  await waitUntil(
    'northd runs the new image',
    async () => {
      const ready = (await central.pods('nb')).filter(
        ({ metadata, status }) => !metadata.deletionTimestamp && status?.containerStatuses?.[0]?.ready,
      );
      fewestReady = Math.min(fewestReady, ready.length);
      return (await central.status()).installedImage !== before.installedImage;
    },
    { timeoutMs: 600_000 },
  );
  await central.ready();

  const events = await cluster.client.list(Event, {
    namespace: central.namespace,
    fields: { 'involvedObject.kind': 'Job', reason: 'Completed' },
  });
  for (const { involvedObject } of events)
    if (involvedObject.name?.includes('-convert-')) conversions.add(involvedObject.uid ?? '');
  expect([fewestReady, conversions.size]).toEqual([2, 1]);
  expect(await rows()).toEqual(data);
  const after = await central.status();
  expect(after.northbound?.clusterID).toBe(before.northbound?.clusterID);
  for (const [id, field] of [
    ['nb', 'northbound'],
    ['sb', 'southbound'],
  ] as const) {
    const ofImage = await central.inMember(
      `ovn-${id}-0`,
      `ovsdb-tool schema-version /usr/share/ovn/ovn-${id}.ovsschema`,
    );
    expect(after[field]?.schemaVersion).toBe(ofImage.trim());
    expect(after[field]?.schemaVersion).not.toBe(before[field]?.schemaVersion);
  }
  await central.nbctl('--wait=sb', 'ls-add', 'new');
  expect(await central.sbctl('get', 'SB_Global', '.', 'options:northd_internal_version')).toContain('25.03');
});

labTest('once northd has caught up, the chassis pass packets and guard against a newer one', async () => {
  await waitUntil('the guard is back', async () => (await versionGuard()) === '"true"');
  await central.nbctl('--wait=hv', 'sync');
  expect(await fabric.in(ports[0], `ping -c 3 -w 30 ${ports[1].ip}`)).toContain('3 received');
});

test('a schema downgrade is refused, and the members keep their image', async () => {
  const images = await memberImages();
  await central.patch({ image: previous });
  expect((await central.waitForReason('SchemaReady', 'SchemaDowngradeRefused')).message).toContain('is older than');
  expect(await memberImages()).toEqual(images);
  await central.nbctl('--wait=sb', 'ls-del', 'net0');
  await central.patch({ image: null });
  await central.ready();
});

test('a snapshot from before the upgrade is converted as it is restored', async () => {
  expect((await central.restore()).status).toMatchObject({ phase: 'Completed', snapshot });
  expect(await central.switches()).toEqual(Array.from({ length: 20 }, (_, index) => `net${index}`).toSorted());
});
