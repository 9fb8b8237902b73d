import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { jest } from '@jest/globals';
import type { KeyPair } from '@keelson/reconcile-kit/pki';
import { SignJWT } from 'jose';
import Provider from 'oidc-provider';

const CLIENTS = ['kubernetes', 'api-server', 'another-app'];
const REDIRECT = 'https://127.0.0.1/callback';

const newKey = () => ({ kid: randomUUID(), key: generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey });

/** A real OpenID provider on loopback, and a browser that signs in to it. */
export async function startIdentityProvider(tls: { authority: KeyPair; serving: KeyPair }) {
  // It warns that its login pages and its storage are for development.
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const accounts = new Map<string, object>();
  const state = { down: false, keyRequests: 0, signing: newKey() };
  const server = createServer(tls.serving, (incoming, outgoing) => {
    if (incoming.url === '/jwks') state.keyRequests++;
    if (state.down) outgoing.writeHead(503).end();
    else void handle(incoming, outgoing);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const configure = () =>
    new Provider(issuer, {
      clients: CLIENTS.map((id) => ({
        client_id: id,
        client_secret: 'secret',
        redirect_uris: [REDIRECT],
        token_endpoint_auth_method: 'client_secret_post',
        id_token_signed_response_alg: 'ES256',
      })),
      jwks: { keys: [{ ...state.signing.key.export({ format: 'jwk' }), kid: state.signing.kid }] },
      claims: { openid: ['sub', 'email', 'email_verified', 'name', 'groups'] },
      conformIdTokenClaims: false,
      cookies: { keys: ['test'] },
      ttl: { AccessToken: 3600, IdToken: 3600, Grant: 3600, Interaction: 3600, Session: 3600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...accounts.get(sub), sub }) }),
    }).callback();
  let handle = configure();

  async function visit(cookies: Map<string, string>, url: string, form?: Record<string, string>) {
    const headers = { cookie: [...cookies.values()].join('; '), 'content-type': 'application/x-www-form-urlencoded' };
    const sent = request(new URL(url, issuer), { method: form ? 'POST' : 'GET', ca: tls.authority.cert, headers });
    const [response] = (await once(sent.end(form && String(new URLSearchParams(form))), 'response')) as [
      IncomingMessage,
    ];
    for (const [pair] of (response.headers['set-cookie'] ?? []).map((cookie) => cookie.split(';'))) {
      cookies.set(pair.split('=')[0], pair);
    }
    const body = Buffer.concat(await response.toArray()).toString();
    if ((response.statusCode ?? 500) >= 400) throw new Error(`${url} answered ${response.statusCode}: ${body}`);
    return { next: response.headers.location ?? '', body };
  }

  return {
    issuer,
    state,

    /** The authorization code flow, through the provider's login and consent pages. Gives the ID token. */
    async signIn(sub: string, claims: object = {}, clientId = 'kubernetes'): Promise<string> {
      accounts.set(sub, claims);
      const cookies = new Map<string, string>();
      const client = { client_id: clientId, redirect_uri: REDIRECT };
      const query = new URLSearchParams({ ...client, response_type: 'code', scope: 'openid' });
      let { next } = await visit(cookies, `/auth?${String(query)}`);
      for (const prompt of ['login', 'consent']) {
        const answered = await visit(cookies, next, { prompt, login: sub, password: 'any' });
        ({ next } = await visit(cookies, answered.next));
      }
      const code = new URL(next).searchParams.get('code') ?? '';
      const form = { ...client, client_secret: 'secret', grant_type: 'authorization_code', code };
      return JSON.parse((await visit(cookies, '/token', form)).body).id_token;
    },

    /** A token that the provider would not issue, under its key unless another is given. */
    craft(claims: object, { kid, key } = state.signing) {
      const now = Math.floor(Date.now() / 1000);
      return new SignJWT({ iss: issuer, aud: 'kubernetes', iat: now, exp: now + 3600, jti: randomUUID(), ...claims })
        .setProtectedHeader({ alg: 'ES256', kid })
        .sign(key);
    },

    strangerKey: () => ({ ...newKey(), kid: state.signing.kid }),

    rotateKey() {
      state.signing = newKey();
      handle = configure();
    },

    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
