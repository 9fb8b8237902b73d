import { createReadStream, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as E from 'fp-ts/lib/Either.js';

export const STANDARD_INPUT = '-';
const MAX_FILE_MIB = 32;
const MANIFEST_FILE = /\.(ya?ml|json)$/i;

/** The files that the paths stand for, each once. A file that is named outright may have any extension. */
export function filesOf(paths: readonly string[]): string[] {
  const seen = new Set<string>();
  const visit = (path: string, named: boolean): string[] => {
    if (path === STANDARD_INPUT) return [path];
    if (!existsSync(path)) {
      if (named) throw new Error(`${path} does not exist`);
      return [];
    }
    const stats = statSync(path);
    if (!stats.isDirectory() && !named && !(stats.isFile() && MANIFEST_FILE.test(path))) return [];
    // A pipe, as from `<(helm template …)`, has no real path.
    const identity = stats.isFile() || stats.isDirectory() ? realpathSync(path) : path;
    if (seen.size === seen.add(identity).size) return [];
    if (!stats.isDirectory()) return [path];
    return readdirSync(path)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .sort()
      .flatMap((name) => visit(join(path, name), false));
  };
  return [...new Set(paths)].flatMap((path) => visit(path, true));
}

export async function readText(path: string): Promise<E.Either<string, string>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (path === STANDARD_INPUT
    ? process.stdin
    : createReadStream(path)) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_FILE_MIB * 2 ** 20) return E.left(`is larger than ${MAX_FILE_MIB} MiB; split it`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}

/** UTF-8, or UTF-16 with a byte order mark, as PowerShell writes it. These are what kubectl reads. */
export function decodeText(bytes: Buffer): E.Either<string, string> {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  return E.tryCatch(
    () => {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      if (text.includes('\0')) throw new TypeError('not text');
      return text.replace(/\r\n?/g, '\n');
    },
    () => 'is not UTF-8 text; save it as UTF-8',
  );
}
