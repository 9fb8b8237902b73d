import { EXPORT_TOKEN_HEADER } from '@keelson/api/kubevirt';
import { messageOf } from '@keelson/reconcile-kit';
import type { ExporterSettings } from '../format/protocol.ts';
import { ask, type Answer, type Question } from './bulk-http.ts';
import { patiently, permanent, transient, type Circumstances } from './errors.ts';
import type { RangedSource } from './resumable.ts';

/** Asked before each connection: the operator rewrites the files when the exporter's pod is replaced. */
export type ExporterAccess = () => ExporterSettings & { readonly token: string };

/** One claim of a VirtualMachineExport, in the raw format: the only one in which a read error shows. */
export async function exportedDisk(
  access: ExporterAccess,
  claim: string,
  circumstances: Circumstances,
): Promise<RangedSource> {
  const name = `the export of claim ${claim}`;
  let connections = 0;
  const request = (question: Omit<Question, 'path' | 'tls'>): Promise<Answer> =>
    askExporter(access(), claim, connections++, question);

  const head = await patiently(circumstances, () =>
    request({ method: 'HEAD', headers: {}, signal: circumstances.signal }),
  );
  head.close();
  const size = Number(head.headers.get('content-length'));
  if (!Number.isSafeInteger(size) || size <= 0)
    throw permanent('ShortExport', `${name} announces no length, or is empty`);

  const open = async (offset: number, signal: AbortSignal): Promise<AsyncIterable<Buffer>> => {
    const { headers, body, close } = await request({ method: 'GET', headers: { range: `bytes=${offset}-` }, signal });
    const length = headers.has('transfer-encoding') ? undefined : headers.get('content-length');
    const range = headers.get('content-range') ?? `bytes 0-${size - 1}/${length}`;
    if (range === `bytes ${offset}-${size - 1}/${size}` && length === String(size - offset)) return body;
    close();
    throw permanent('SourceChanged', `${name} sent ${range}, of length ${length}, for bytes ${offset}- of ${size}`);
  };
  return { name, size, shortReason: 'ShortExport', open };
}

async function askExporter(
  { addresses, urls, ca, token }: ReturnType<ExporterAccess>,
  claim: string,
  turn: number,
  question: Omit<Question, 'path' | 'tls'>,
): Promise<Answer> {
  const address = addresses[turn % addresses.length];
  const url = URL.parse(urls[claim] ?? '');
  if (!address || !url) throw transient('ExportUnreachable', `the export has no address for claim ${claim}`);
  const headers = { host: url.host, [EXPORT_TOKEN_HEADER]: token, ...question.headers };
  // The certificate is checked against `servername`, the Service's name, whatever address is dialled.
  const tls = { host: address.host, port: address.port, servername: url.hostname, ca };
  const answer = await ask({ ...question, path: url.pathname, headers, tls }).catch((error: unknown) => {
    const where = `${url.hostname} at ${address.host} port ${address.port}`;
    throw transient('ExportUnreachable', `cannot read from ${where}: ${messageOf(error)}; check the NetworkPolicies`);
  });

  const { status } = answer;
  if (status === 200 || status === 206) return answer;
  answer.close();
  const message = `the exporter answered HTTP ${status} for claim ${claim}`;
  if (status === 416) throw permanent('ShortExport', `${message}: it is shorter than it announced`);
  throw status >= 500 ? transient('ExportUnreachable', message) : permanent('ExportRefused', message);
}
