// What the other suites take for granted about a provider's cluster.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { beforeAll, expect, test } from '@jest/globals';
import { labTest, useCluster, waitUntil } from '../src/harness/index.ts';
import { withScratchDir } from '../src/system/files.ts';
import { run } from '../src/system/run.ts';

const cluster = useCluster();
let namespace: string;
let image: string;

const serveHostname = `
  require('http').createServer((_, response) => response.end(require('os').hostname())).listen(8080);
  console.log('serving');`;

const pod = (name: string, spec: object = {}, container: object = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, labels: { name } },
  spec: {
    terminationGracePeriodSeconds: 0,
    securityContext: { runAsUser: 65532, runAsNonRoot: true },
    containers: [
      {
        name: 'main',
        image,
        command: ['node', '--eval', serveHostname],
        readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
        ...container,
      },
    ],
    ...spec,
  },
});

const start = async (manifest: ReturnType<typeof pod>, where = { namespace }) => {
  await cluster.apply(manifest, where);
  await cluster.waitFor(`pod/${manifest.metadata.name}`, 'Ready', where);
};

const field = (resource: string, path: string) =>
  cluster.kubectl('get', resource, '--namespace', namespace, `--output=jsonpath={${path}}`);

/** The body that a pod gets from a URL, or the code of its error. */
const fetchFrom = (name: string, url: string, where = { namespace }) => {
  const script = `fetch(process.argv[1], { signal: AbortSignal.timeout(5000) })
    .then((response) => response.text(), (error) => error.cause?.code ?? error.name)
    .then((text) => process.stdout.write(text))`;
  return cluster.exec(name, ['node', '--eval', script, url], where);
};

const reaches = (name: string, url: string, body: string, where = { namespace }) =>
  waitUntil(`${name} reaches ${url}`, async () => expect(await fetchFrom(name, url, where)).toBe(body));

const listen = async (server: Server) => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cluster.defer(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
};

beforeAll(async () => {
  [namespace, image] = await Promise.all([cluster.createNamespace('cluster'), cluster.image('node')]);
  const nodes = (await field('nodes', '.items[*].metadata.name')).split(' ');
  await Promise.all([
    start(pod('client', { nodeName: nodes.at(-2) })),
    start(pod('server', { nodeName: nodes.at(-1) })),
  ]);
  await cluster.kubectl('expose', 'pod/server', '--port=80', '--target-port=8080', '--namespace', namespace);
});

test('a pod reaches a Service on another node by name, and its logs can be read', async () => {
  await reaches('client', 'http://server', 'server');
  await reaches('server', `http://server.${namespace}`, 'server');
  expect(await cluster.logs('server', { namespace })).toBe('serving\n');
});

test("a volume outlives its pod, is writable without root, and a new claim's is empty", async () => {
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const writer = pod(
    'writer',
    { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
  );
  const filesAfterDeleting = async (...resources: string[]) => {
    await cluster.kubectl('delete', '--ignore-not-found', '--namespace', namespace, ...resources);
    await cluster.apply(claim, { namespace });
    await start(writer);
    return cluster.exec('writer', ['ls', '/data'], { namespace });
  };

  await filesAfterDeleting('pod/writer');
  await cluster.exec('writer', ['tee', '/data/note'], { namespace, input: 'kept' });
  const volume = await field('pvc/data', '.spec.volumeName');
  expect(await filesAfterDeleting('pod/writer')).toBe('note\n');
  expect(await filesAfterDeleting('pod/writer', 'pvc/data')).toBe('');
  await cluster.kubectl('wait', '--for=delete', `pv/${volume}`, '--timeout=2m');
});

test('pods reach a server of the test process, by address and as a Service', async () => {
  const port = await listen(createServer((_, response) => response.end('host')));
  const endpoint = await cluster.expose(port, { namespace, name: 'outside', port: 80 });
  expect(await fetchFrom('client', `http://${endpoint.host}:${endpoint.port}`)).toBe('host');
  await reaches('client', 'http://outside', 'host');
});

test('the API server consults an admission webhook in a pod', async () => {
  const tls = await withScratchDir(async (cwd) => {
    const subject = ['-subj', '/CN=webhook', '-addext', `subjectAltName=DNS:webhook.${namespace}.svc`];
    await run(['openssl', 'req', '-x509', '-noenc', '-keyout', 'key', '-out', 'cert', ...subject], { cwd });
    return { key: readFileSync(`${cwd}/key`, 'utf8'), cert: readFileSync(`${cwd}/cert`, 'utf8') };
  });
  const refuseAll = `require('https').createServer(${JSON.stringify(tls)}, async (incoming, outgoing) => {
    const { request, ...review } = await require('stream/consumers').json(incoming);
    const response = { uid: request.uid, allowed: false, status: { message: 'refused by the pod' } };
    outgoing.setHeader('content-type', 'application/json').end(JSON.stringify({ ...review, response }));
  }).listen(8080)`;
  await start(pod('webhook', {}, { command: ['node', '--eval', refuseAll] }));
  await cluster.kubectl('expose', 'pod/webhook', '--port=443', '--target-port=8080', '--namespace', namespace);
  cluster.defer(() => cluster.kubectl('delete', 'validatingwebhookconfiguration', namespace));
  await cluster.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: namespace },
    webhooks: [
      {
        name: 'refuse.keelson.local',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['secrets'], operations: ['CREATE'] }],
        clientConfig: { service: { namespace, name: 'webhook' }, caBundle: btoa(tls.cert) },
      },
    ],
  });
  const create = ['create', 'secret', 'generic', 'probe', '--dry-run=server', '--namespace', namespace];
  await waitUntil('it is refused', () => expect(cluster.kubectl(...create)).rejects.toThrow('refused by the pod'));
});

labTest('the lab has no route out, and each node has a spare NIC and files of its own', async () => {
  expect(await run(['ip', 'route', 'show', 'default'])).toBe('');
  expect(await cluster.lab.run('node2', ['ls', '/sys/class/net'])).toContain('eth1');
  const file = `/etc/${namespace}`;
  await cluster.lab.run('node2', ['touch', file]);
  await expect(cluster.lab.run('node3', ['rm', file])).rejects.toThrow('No such file');
  expect(() => readFileSync(file)).toThrow('ENOENT');
  await cluster.lab.run('node2', ['rm', file]);
});

labTest('a pod in an isolated namespace reaches other pods, but no Service, DNS or API server', async () => {
  const isolated = { namespace: await cluster.createNamespace('isolated') };
  cluster.lab.isolateNamespace(isolated.namespace);
  await start(pod('tenant'), isolated);
  const apiServer = /server: (.*)/.exec(readFileSync(cluster.kubeconfig, 'utf8'))?.[1] ?? '';
  const closed = [
    `http://${await field('service/server', '.spec.clusterIP')}`,
    `http://server.${namespace}`,
    apiServer.replace('127.0.0.1', cluster.hostAddress),
  ];
  expect(await fetchFrom('tenant', `http://${await field('pod/server', '.status.podIP')}:8080`, isolated)).toBe(
    'server',
  );
  for (const url of closed)
    expect(await fetchFrom('tenant', url, isolated)).toMatch(/^(ECONNREFUSED|EAI_AGAIN|TimeoutError)$/);
});

labTest('a partitioned node loses its peers until it is healed', async () => {
  const url = `http://${await field('pod/server', '.status.podIP')}:8080`;
  const heal = await cluster.lab.partition('node3', { keepControlPlane: true });
  expect(await fetchFrom('client', url)).toMatch(/^(TimeoutError|EHOSTUNREACH)$/);
  expect(await fetchFrom('server', url)).toBe('server');
  await heal();
  await reaches('client', url, 'server');
});
