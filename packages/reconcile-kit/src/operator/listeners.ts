import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Registry } from 'prom-client';
import type { Logger } from '../log.ts';
import { messageOf } from '../util.ts';

/** `address` is `host:port` or `:port`. The log line gives the port, which matters when 0 was asked for. */
export async function listen(server: Server, name: string, address: string, log: Logger): Promise<Server> {
  const colon = address.lastIndexOf(':');
  const host = address.slice(0, colon).replace(/^\[|\]$/g, '');
  await once(server.listen({ host: host || undefined, port: Number(address.slice(colon + 1)) }), 'listening');
  const bound = server.address();
  log.info({ server: name, port: typeof bound === 'object' ? bound?.port : bound }, 'listening');
  return server;
}

/** Lets requests in progress finish. */
export function close(server: Server): Promise<void> {
  return new Promise((resolve) => server.close(() => resolve()));
}

/** A scrape that fails part way is cut off, so that Prometheus takes none of it. */
export function metricsServer(registry: Registry, moreSeries: () => Iterable<string>, log: Logger): Server {
  async function* text(): AsyncGenerator<string> {
    yield await registry.metrics();
    yield* moreSeries();
  }
  return createServer((request, response) => {
    if (request.url?.replace(/\?.*/, '') !== '/metrics') return void response.writeHead(404).end();
    pipeline(text, response.writeHead(200, { 'content-type': registry.contentType })).catch((error: unknown) =>
      log.warn({ error: messageOf(error) }, 'a scrape of the metrics failed'),
    );
  });
}

/** Liveness never depends on the API server: restarting the operator would not bring that back. */
export function probeServer(notReadyBecause: () => string | undefined): Server {
  return createServer((request, response) => {
    if (request.url !== '/healthz' && request.url !== '/readyz') return void response.writeHead(404).end();
    const problem = request.url === '/readyz' ? notReadyBecause() : undefined;
    response.writeHead(problem ? 503 : 200).end(`${problem ?? 'ok'}\n`);
  });
}
