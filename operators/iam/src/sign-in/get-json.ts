import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';

const TIMEOUT_MS = 5000;
const MAX_BYTES = 1024 * 1024;

/** Node's `fetch` takes no authority of our choosing. It follows no redirect. */
export async function getJson(url: string, ca: string): Promise<unknown> {
  const options = { signal: AbortSignal.timeout(TIMEOUT_MS), agent: false, headers: { accept: 'application/json' } };
  const request = url.startsWith('http:')
    ? http.get(url, options)
    : https.get(url, { ...options, ca: ca || undefined });
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  // From here on, a failure ends the loop below.
  request.on('error', () => undefined);
  try {
    if (response.statusCode !== 200) throw new Error(`${url} answered HTTP ${response.statusCode}`);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_BYTES) throw new Error(`${url} sent more than ${MAX_BYTES} bytes`);
      chunks.push(chunk);
    }
    return JSON.parse(Buffer.concat(chunks).toString());
  } finally {
    request.destroy();
  }
}
