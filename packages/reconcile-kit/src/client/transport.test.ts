import { once } from 'node:events';
import { createServer as createProxy } from 'node:http';
import { createServer, type Server } from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { issueCertificate } from '../pki/index.ts';
import { Transport } from './transport.ts';

let server: Server, config: KubeConfig, transport: Transport, received: string[], leading: boolean;

beforeEach(async () => {
  [received, leading] = [[], true];
  const pair = await issueCertificate({ commonName: 'api', hosts: ['127.0.0.1'], lifetimeMs: 3600_000 });
  server = createServer(pair, (request, response) => {
    received.push(request.url ?? '');
    response.end('{}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  config = new KubeConfig();
  const caData = Buffer.from(pair.cert).toString('base64');
  config.loadFromClusterAndUser(
    { name: 'api', server: `https://127.0.0.1:${portOf(server)}`, caData, skipTLSVerify: false },
    { name: 'leader' },
  );
  transport = new Transport(() => config);
});
afterEach(async () => {
  transport.close();
  server.closeAllConnections();
  await once(server.close(), 'close');
});

const portOf = (listener: Pick<Server, 'address'>) => (listener.address() as AddressInfo).port;
const guard = () => {
  if (!leading) throw new Error('no longer leads');
};
const write = (path: string) => transport.json({ method: 'PATCH', path, body: {}, guard });

test('a guarded write goes out on a new connection and on a reused one', async () => {
  let connections = 0;
  server.on('connection', () => connections++);
  await write('/first');
  await write('/second');
  expect({ received, connections }).toEqual({ received: ['/first', '/second'], connections: 1 });
});

test('a write is not sent if the lease lapses while its connection is being made', async () => {
  server.once('connection', () => (leading = false));
  await expect(write('/late')).rejects.toThrow('no longer leads');
  leading = true;
  await write('/next');
  expect(received).toEqual(['/next']);
});

test("a write goes through a kubeconfig's proxy", async () => {
  let tunnels = 0;
  const proxy = createProxy().on('connect', (_request, client) => {
    tunnels++;
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(portOf(server), '127.0.0.1'), client, () => undefined);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  config.clusters = config.clusters.map((cluster) => ({ ...cluster, proxyUrl: `http://127.0.0.1:${portOf(proxy)}` }));
  await write('/proxied').finally(() => proxy.close());
  expect({ received, tunnels }).toEqual({ received: ['/proxied'], tunnels: 1 });
});
