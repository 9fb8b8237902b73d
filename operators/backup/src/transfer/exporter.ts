import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { EXPORT_TOKEN_HEADER } from '@keelson/api/kubevirt';
import type { ExporterSettings } from '../format/protocol.ts';
import { patiently, permanent, textOf, transient, type Circumstances } from './errors.ts';
import type { RangedSource } from './resumable.ts';

/** Asked before each connection: the operator rewrites the files when the exporter's pod is replaced. */
export type ExporterAccess = () => ExporterSettings & { readonly token: string };

const IDLE_TIMEOUT_MS = 60_000;

/** One claim of a VirtualMachineExport, in the raw format: the only one in which a read error shows. */
export async function exportedDisk(
  access: ExporterAccess,
  claim: string,
  circumstances: Circumstances,
): Promise<RangedSource> {
  let connections = 0;
  const ask = (method: string, signal: AbortSignal, range?: string): Promise<IncomingMessage> =>
    askExporter(access(), { claim, method, range, signal, turn: connections++ });

  const head = (await patiently(circumstances, () => ask('HEAD', circumstances.signal))).resume();
  const size = Number(head.headers['content-length']);
  if (!Number.isSafeInteger(size) || size <= 0)
    throw permanent('ShortExport', `the export of claim ${claim} announces no length, or is empty`);

  return {
    name: `the export of claim ${claim}`,
    size,
    shortReason: 'ShortExport',
    open: async (offset, signal) => {
      const answer = await ask('GET', signal, `bytes=${offset}-`);
      const range = answer.headers['content-range'] ?? `bytes 0-${size - 1}/${answer.headers['content-length']}`;
      if (range === `bytes ${offset}-${size - 1}/${size}`) return answer;
      answer.destroy();
      throw permanent('SourceChanged', `the export of claim ${claim} sent "${range}" for bytes ${offset}- of ${size}`);
    },
  };
}

interface Question {
  readonly claim: string;
  readonly method: string;
  readonly range: string | undefined;
  readonly signal: AbortSignal;
  readonly turn: number;
}

async function askExporter(
  { addresses, urls, ca, token }: ReturnType<ExporterAccess>,
  { claim, method, range, signal, turn }: Question,
): Promise<IncomingMessage> {
  const address = addresses[turn % addresses.length];
  const url = URL.parse(urls[claim] ?? '');
  if (!address || !url) throw transient('ExportUnreachable', `the export has no address for claim ${claim}`);
  const headers = { host: url.host, [EXPORT_TOKEN_HEADER]: token, ...(range && { range }) };
  // The certificate is checked against `servername`, the Service's name, whatever address is dialled.
  const options = { ...address, servername: url.hostname, path: url.pathname, method, headers, ca, signal };

  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    const asking = request({ ...options, agent: false, timeout: IDLE_TIMEOUT_MS }, resolve);
    asking.on('timeout', () => asking.destroy(new Error(`no data for ${IDLE_TIMEOUT_MS / 1000} s`)));
    asking.on('error', reject).end();
  }).catch((error: unknown) => {
    const where = `${url.hostname} at ${address.host} port ${address.port}`;
    throw transient('ExportUnreachable', `cannot read from ${where}: ${textOf(error)}; check the NetworkPolicies`);
  });

  const { statusCode = 0 } = answer;
  if (statusCode === 200 || statusCode === 206) return answer;
  answer.destroy();
  const message = `the exporter answered HTTP ${statusCode} for claim ${claim}`;
  if (statusCode === 416) throw permanent('ShortExport', `${message}: it is shorter than it announced`);
  throw statusCode >= 500 ? transient('ExportUnreachable', message) : permanent('ExportRefused', message);
}
