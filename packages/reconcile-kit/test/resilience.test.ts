import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { connect } from 'node:tls';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import type { BodyOf } from '@keelson/api';
import { ConfigMap, Lease, Secret } from '@keelson/api/core';
import { ControlPlane, eventually, waitFor, waitForGone, waitForReady, waitForReason } from '@keelson/testing';
import type { InstalledChart, RunningOperator, StartOptions } from '@keelson/testing';
import { Client, kubeconfigFile, secretData, secretText, Transport } from '../src/index.ts';
import { issueCertificate } from '../src/pki/index.ts';
import { installWidget } from './widget/install.ts';
import { Widget } from './widget/kind.ts';

let plane: ControlPlane, client: Client, chart: InstalledChart, namespace: string;
const replicas: RunningOperator[] = [];

beforeAll(async () => {
  plane = await ControlPlane.start();
  client = plane.client;
  chart = await installWidget(plane, { webhooks: false });
});
beforeEach(async () => {
  namespace = await plane.namespace();
});
afterEach(async () => {
  await Promise.all(replicas.splice(0).map((replica) => replica.kill()));
  await client.delete(Lease, lease());
});
afterAll(() => plane.stop());

const at = (name: string) => ({ name, namespace });
const lease = () => ({ name: 'keelson-widget', namespace: chart.namespace });
const create = (name: string, spec: BodyOf<typeof Widget>['spec']) =>
  client.create(Widget.draft({ metadata: at(name), spec }));
const ready = async (name: string, text = 'one') =>
  waitForReady(client, Widget, (await create(name, { notes: { a: text } })).metadata);
const rewrite = (name: string, text: string) => client.patch(Widget, at(name), { spec: { notes: { a: text } } });
const expectNote = (name: string, text: string) =>
  waitFor(client, ConfigMap, at(`${name}-a`), ({ data }) => data?.text === text);
const leads = async (replica: RunningOperator) => (await replica.metric('leader_election_master_status')) === 1;

async function start(options?: StartOptions) {
  const replica = await chart.start(options);
  replicas.push(replica);
  return replica;
}

test('recovers from an API server restart, and sees what changed meanwhile', async () => {
  const operator = await start();
  await ready('w');
  await plane.stopApiServer();
  await plane.startApiServer();
  await client.delete(ConfigMap, at('w-a'));
  await expectNote('w', 'one');
  await ready('later');
  expect(operator.process.running).toBe(true);
});

test('relists when its watches expire, and notices an edit and a deletion that they missed', async () => {
  const operator = await start();
  await Promise.all([ready('edited'), ready('robbed')]);
  await operator.idle();
  operator.proxy.stallWatches();
  await rewrite('edited', 'two');
  await client.delete(ConfigMap, at('robbed-a'));
  operator.proxy.expireWatches();
  await expectNote('edited', 'two');
  await expectNote('robbed', 'one');
});

test('reconnects a watch that has gone silent, and raises no warning for it', async () => {
  const operator = await start({ args: ['--watch-idle-seconds=2'] });
  await ready('w');
  operator.proxy.stallWatches();
  await rewrite('w', 'two');
  await expectNote('w', 'two');
  expect(operator.log).not.toMatch(/"level":"warn".*watch interrupted/);
});

test('reads a long list in pages, through failures', async () => {
  const configMaps = Array.from({ length: 501 }, (_, n) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `page-${n}`, namespace, labels: { 'keelson.dev/operator': 'widget' } },
  }));
  for (let n = 0; n < configMaps.length; n += 50) {
    await Promise.all(configMaps.slice(n, n + 50).map((body) => client.create(ConfigMap.draft(body))));
  }
  const faults = [{ status: 500 }, { status: 429, retryAfterSeconds: 0 }, { status: 410 }];
  const operator = await start({
    prepare: (proxy) => (proxy.intercept = ({ query }) => (query.has('continue') ? faults.shift() : undefined)),
  });
  await ready('w');
  const pages = operator.proxy.requests.filter(({ query }) => query.has('continue'));
  expect(pages.map(({ code }) => code)).toEqual([500, 429, 410, 200]);
});

test('allocates nothing twice while its watches lag and answers are lost', async () => {
  const names = Array.from({ length: 12 }, (_, n) => `w${n}`);
  for (const name of names) await create(name, { pool: namespace });
  let statusWrites = 0;
  await start({
    prepare: (proxy) => {
      proxy.intercept = ({ watch, path }) =>
        watch
          ? { holdUntil: new Promise(() => undefined) }
          : { loseAnswer: path.endsWith('/status') && statusWrites++ % 2 === 0 };
    },
  });
  const widgets = await Promise.all(names.map((name) => waitForReady(client, Widget, at(name))));
  expect(new Set(widgets.map(({ status }) => status?.number))).toEqual(new Set(names.keys()));
});

test('hands over on SIGTERM without waiting for the lease to expire', async () => {
  const args = ['--leader-elect-lease-seconds=600'];
  const first = await start({ leaderElect: true, args });
  await eventually(() => leads(first));
  const second = await start({ leaderElect: true });
  await ready('before');
  expect(second.proxy.writes()).toEqual([]);
  expect(await first.stop()).toBe(0);
  await ready('after');
  expect(await leads(second)).toBe(true);
});

test('a frozen leader that wakes after losing its lease stops, and undoes nothing', async () => {
  const first = await start({ leaderElect: true, args: ['--leader-elect-lease-seconds=6'] });
  await ready('w');
  const second = await start({ leaderElect: true });

  // Its write of "two" is already on the wire when it freezes, and arrives after the new leader's "three".
  const release = Promise.withResolvers<void>();
  first.proxy.intercept = ({ write }) => (write ? { holdUntil: release.promise } : undefined);
  await rewrite('w', 'two');
  const late = await eventually(() => first.proxy.requests.find(({ body }) => body.includes('"two"')) ?? false);
  first.process.signal('SIGSTOP');
  await rewrite('w', 'three');
  await expectNote('w', 'three');
  expect(await leads(second)).toBe(true);
  release.resolve();
  await eventually(() => expect(late).toMatchObject({ code: 409 }));

  const since = first.proxy.requests.length;
  first.process.signal('SIGCONT');
  expect(await first.process.exited).toBe(1);
  expect(first.log).toContain('the lease was lost');
  expect(first.proxy.writes(since)).toEqual([]);
});

test("a former leader's late deletion spares a child that its successor has rewritten", async () => {
  const first = await start();
  await ready('w');
  const release = Promise.withResolvers<void>();
  first.proxy.intercept = ({ write }) => (write ? { holdUntil: release.promise } : undefined);
  await client.patch(Widget, at('w'), { spec: { notes: { a: null } } });
  const late = await eventually(() => first.proxy.requests.find(({ method }) => method === 'DELETE') ?? false);
  first.process.signal('SIGSTOP');
  await rewrite('w', 'two');
  await start();
  const rewritten = await expectNote('w', 'two');

  release.resolve();
  expect(await eventually(() => late.code ?? false)).toBe(409);
  expect(await client.get(ConfigMap, at('w-a'))).toEqual(rewritten);
});

test('puts children on a registered cluster, and refuses a kubeconfig that runs a program', async () => {
  await start();
  await create('w', { notes: { a: 'one' }, cluster: 'other' });
  await waitForReason(client, Widget, at('w'), 'TargetClusterUnavailable');
  const register = (kubeconfig: string) =>
    client.apply(
      Secret.draft({
        metadata: { name: 'other', namespace: 'default', labels: { registered: 'true' } },
        data: secretData({ kubeconfig }),
      }),
    );
  await register('users: [{name: u, user: {exec: {command: "true"}}}]');
  await waitFor(client, Widget, at('w'), ({ status }) => JSON.stringify(status).includes('the kubeconfig uses exec'));

  await register(readFileSync(plane.kubeconfig, 'utf8'));
  expect((await expectNote('w', 'one')).metadata.ownerReferences).toBeUndefined();
  await client.delete(ConfigMap, at('w-a'));
  await expectNote('w', 'one');
  await client.delete(Widget, at('w'));
  await waitForGone(client, Widget, at('w'));
  expect(await client.get(ConfigMap, at('w-a'))).toBeUndefined();
});

test('replicas agree on one webhook certificate, renew it under the same authority, and serve it without a restart', async () => {
  const both = await Promise.all([start(), start()]);
  const target = { name: 'keelson-widget-webhook-tls', namespace: chart.namespace };
  const before = await waitFor(client, Secret, target);
  const authority = { cert: secretText(before, 'ca.crt') ?? '', key: secretText(before, 'ca.key') ?? '' };
  const expiring = await issueCertificate({ commonName: 'old', hosts: ['127.0.0.1'], lifetimeMs: 3600_000 }, authority);
  await client.patch(Secret, target, { data: secretData({ 'tls.crt': expiring.cert, 'tls.key': expiring.key }) });

  const renewed = await waitFor(client, Secret, target, (secret) => secretText(secret, 'tls.crt') !== expiring.cert);
  const served = (replica: RunningOperator) =>
    new Promise((resolve, reject) => {
      const socket = connect({ host: '127.0.0.1', port: replica.port('webhook'), ca: authority.cert }, () => {
        resolve(socket.getPeerCertificate().fingerprint256);
        socket.destroy();
      }).on('error', reject);
    });
  const { fingerprint256 } = new X509Certificate(secretText(renewed, 'tls.crt') ?? '');
  await eventually(async () => expect(await Promise.all(both.map(served))).toEqual([fingerprint256, fingerprint256]));
});

test('a client takes up a rotated token and a rotated authority', async () => {
  const good = readFileSync(plane.kubeconfig, 'utf8');
  const path = plane.kubeconfigFor('expired');
  const rotating = new Client(new Transport(kubeconfigFile(path)), 'test');
  await expect(rotating.list(ConfigMap, { namespace })).rejects.toMatchObject({ code: 401 });

  const stranger = await issueCertificate({ commonName: 'other', isAuthority: true, lifetimeMs: 3600_000 });
  const base64 = (text: string) => Buffer.from(text).toString('base64');
  const name = path.slice(plane.folder.length);
  plane.writeFile(name, good.replace(base64(plane.authority.cert), base64(stranger.cert)));
  await expect(rotating.list(ConfigMap, { namespace })).rejects.toThrow(/certificate/);
  plane.writeFile(name, good);
  expect(await rotating.list(ConfigMap, { namespace })).toEqual([]);
  rotating.transport.close();
});

test("a client reads a kubeconfig's tokenFile, and reads it again when the token is rotated", async () => {
  const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'));
  const { token } = config.users[0].user;
  config.users = [
    { name: 'unused', user: { tokenFile: 'absent' } },
    { name: 'test', user: { tokenFile: 'token' } },
  ];
  const rotating = new Client(
    new Transport(kubeconfigFile(plane.writeFile('by-file', JSON.stringify(config)))),
    'test',
  );
  await expect(rotating.list(ConfigMap, { namespace })).rejects.toThrow('the tokenFile of user test');
  plane.writeFile('token', 'expired');
  await expect(rotating.list(ConfigMap, { namespace })).rejects.toMatchObject({ code: 401 });
  plane.writeFile('token', `${token}\n`);
  expect(await rotating.list(ConfigMap, { namespace })).toEqual([]);
  rotating.transport.close();
});

test('an object that cannot be decoded is reported, stops nothing else, and can be deleted', async () => {
  const notes = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/notes/additionalProperties';
  const loosen = [{ op: 'replace', path: notes, value: { 'x-kubernetes-int-or-string': true } }];
  await plane.kubectl(['patch', 'crd', 'widgets.test.keelson.dev', '--type=json', `--patch=${JSON.stringify(loosen)}`]);
  await start();
  await ready('odd');
  const kubectl = (...args: string[]) => plane.kubectl([`--namespace=${namespace}`, ...args]);
  await eventually(() => kubectl('patch', 'widget', 'odd', '--type=merge', '--patch={"spec":{"notes":{"a":7}}}'));
  await eventually(async () =>
    expect(await kubectl('get', 'widget', 'odd', '--output=wide')).toContain('spec.notes[a]: must be a string'),
  );
  await ready('sound');
  await kubectl('delete', 'widget', 'odd');
  expect(await client.get(ConfigMap, at('odd-a'))).toBeUndefined();
});
