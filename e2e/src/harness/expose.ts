import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

/** Relays a free port of `host` to a port on loopback. */
export const relayToLoopback = async (host: string, localPort: number): Promise<Endpoint & { close(): void }> => {
  const clients = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    clients.add(client.on('close', () => clients.delete(client)));
    const local = connect({ host: '127.0.0.1', port: localPort, allowHalfOpen: true, noDelay: true });
    pipeline(client, local, client, () => undefined);
  }).listen(0, host);
  await once(server, 'listening');
  return {
    host,
    port: (server.address() as AddressInfo).port,
    close: () => {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
};

export interface ServiceName {
  readonly namespace: string;
  readonly name: string;
  readonly port: number;
}

/** A Service whose one endpoint is outside the cluster. */
export const serviceFor = ({ namespace, name, port }: ServiceName, endpoint: Endpoint): object[] => [
  { apiVersion: 'v1', kind: 'Service', metadata: { namespace, name }, spec: { ports: [{ port }] } },
  {
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { namespace, name, labels: { 'kubernetes.io/service-name': name } },
    addressType: 'IPv4',
    ports: [{ name: '', port: endpoint.port }],
    endpoints: [{ addresses: [endpoint.host], conditions: { ready: true } }],
  },
];
