import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer, request as httpsRequest, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { createSecureContext } from 'node:tls';
import type { ControlPlane } from './control-plane.ts';

export interface SeenRequest {
  readonly method: string;
  /** Without its query. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly watch: boolean;
  /** A change to something other than the leader's Lease. */
  readonly write: boolean;
  readonly body: string;
  readonly contentType: string | undefined;
  readonly accept: string | undefined;
  /** Set once answered. */
  code?: number;
}

export interface Fault {
  /** The request goes on only when this resolves. */
  readonly holdUntil?: Promise<unknown>;
  /** Answers with this status, without asking the API server. */
  readonly status?: number;
  readonly retryAfterSeconds?: number;
  /** Runs when the API server has answered, before the client hears. */
  readonly onAnswer?: () => unknown;
  /** The API server acts, and the client's connection breaks. */
  readonly loseAnswer?: boolean;
}

/** Stands between one client and the real API server, to record its requests and to break them on purpose. */
export class ApiProxy {
  readonly requests: SeenRequest[] = [];
  /** What RBAC refused, in the API server's words. */
  readonly forbidden = new Set<string>();
  /** Asked about each request. */
  intercept: ((request: SeenRequest) => Fault | undefined) | undefined;
  readonly #server: Server;
  readonly #plane: ControlPlane;
  readonly #agent: Agent;
  readonly #watches = new Map<ServerResponse, { readonly request: SeenRequest; readonly answer: IncomingMessage }>();
  #inFlight = 0;

  static async start(plane: ControlPlane): Promise<ApiProxy> {
    const proxy = new ApiProxy(plane);
    await once(proxy.#server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  private constructor(plane: ControlPlane) {
    const { authority, serving } = plane;
    this.#plane = plane;
    this.#agent = new Agent({ secureContext: createSecureContext({ ca: authority.cert }), keepAlive: true });
    this.#server = createServer({ ...serving, keepAliveTimeout: 600_000 }, (incoming, outgoing) => {
      this.#relay(incoming, outgoing).catch(() => outgoing.destroy());
    });
  }

  get url(): string {
    return `https://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Requests other than watches that await their answer. */
  get inFlight(): number {
    return this.#inFlight;
  }

  get openWatches(): SeenRequest[] {
    return [...this.#watches.values()].map(({ request }) => request);
  }

  /** The writes so far, as `PATCH /path`. Pass an earlier `requests.length` for those since then. */
  writes(since = 0): string[] {
    return this.requests
      .slice(since)
      .filter(({ write }) => write)
      .map(({ method, path }) => `${method} ${path}`);
  }

  /** Open watches stay connected and fall silent. Gives a function that lets them flow again. */
  stallWatches(chosen: (request: SeenRequest) => boolean = () => true): () => void {
    const stalled = [...this.#watches].filter(([, { request }]) => chosen(request));
    for (const [outgoing, { answer }] of stalled) answer.unpipe(outgoing);
    return () => {
      for (const [outgoing, { answer }] of stalled)
        if (!outgoing.destroyed && !outgoing.writableEnded) answer.pipe(outgoing);
    };
  }

  /** Ends open watches as the API server does when their version is too old. Use it on quiet or stalled ones. */
  expireWatches(): void {
    const expired = {
      type: 'ERROR',
      object: { kind: 'Status', code: 410, reason: 'Expired', message: 'too old resource version' },
    };
    for (const [outgoing, { answer }] of this.#watches) {
      answer.unpipe(outgoing);
      outgoing.end(`${JSON.stringify(expired)}\n`);
    }
  }

  /** Ends open watches as their timeout does. */
  endWatches(chosen: (request: SeenRequest) => boolean = () => true): void {
    for (const [outgoing, { request, answer }] of this.#watches) {
      if (!chosen(request)) continue;
      this.#watches.delete(outgoing);
      answer.unpipe(outgoing);
      outgoing.end();
    }
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
    this.#agent.destroy();
  }

  async #relay(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const body = Buffer.concat((await incoming.toArray()) as Buffer[]);
    const request = this.#record(incoming, body, outgoing);
    const fault = this.intercept?.(request) ?? {};
    await fault.holdUntil;
    if (fault.status !== undefined) return refuse(request, outgoing, fault.status, fault.retryAfterSeconds);

    // A starting API server refuses everybody until it has read its roles.
    const rolesKnown = this.#plane.up;
    const sent = httpsRequest(`${this.#plane.url}${incoming.url}`, {
      method: incoming.method,
      headers: incoming.headers,
      agent: this.#agent,
    });
    sent.on('error', () => outgoing.destroy());
    const [answer] = (await once(sent.end(body), 'response')) as [IncomingMessage];
    answer.on('error', () => outgoing.destroy());
    request.code = answer.statusCode;
    await fault.onAnswer?.();
    if (fault.loseAnswer || outgoing.destroyed) return void (answer.destroy(), outgoing.destroy());

    if (answer.statusCode === 403 && rolesKnown)
      answer.on('data', (chunk: Buffer) => this.#noteRefusal(chunk.toString()));
    outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
    answer.pipe(outgoing);
    if (!request.watch) return;
    outgoing.flushHeaders();
    this.#watches.set(outgoing, { request, answer });
    outgoing.on('close', () => {
      this.#watches.delete(outgoing);
      answer.destroy();
    });
  }

  #record({ url = '', method = '', headers }: IncomingMessage, body: Buffer, outgoing: ServerResponse): SeenRequest {
    const { pathname: path, searchParams: query } = new URL(url, this.#plane.url);
    const lease = path.includes('/coordination.k8s.io/');
    const write = method !== 'GET' && !lease && !path.endsWith('reviews');
    const request = {
      method,
      path,
      query,
      watch: query.has('watch'),
      write,
      body: body.toString(),
      contentType: headers['content-type'],
      accept: headers.accept,
    };
    this.requests.push(request);
    if (!request.watch && !lease) {
      this.#inFlight++;
      outgoing.on('close', () => this.#inFlight--);
    }
    return request;
  }

  #noteRefusal(status: string): void {
    // The API server has yet to learn of the owner's kind, which no permission would change.
    if (status.includes('cannot find RESTMapping')) return;
    const refusal =
      /cannot \w+ resource .*?"(?=,)|attempting to grant RBAC permissions|cannot set (blockOwnerDeletion|an ownerRef)/.exec(
        status,
      );
    if (refusal) this.forbidden.add(refusal[0].replaceAll('\\"', '"'));
  }
}

function refuse(
  request: SeenRequest,
  outgoing: ServerResponse,
  code: number,
  retryAfterSeconds: number | undefined,
): void {
  request.code = code;
  outgoing.writeHead(code, {
    'content-type': 'application/json',
    ...(retryAfterSeconds !== undefined && { 'retry-after': String(retryAfterSeconds) }),
  });
  outgoing.end(JSON.stringify({ kind: 'Status', code, reason: 'Injected', message: `injected HTTP ${code}` }));
}
