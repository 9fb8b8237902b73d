import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

/** Bytes of one forwarded connection, in base64. */
export type Traffic =
  | { readonly type: 'data'; readonly connection: number; readonly bytes: string }
  | { readonly type: 'close'; readonly connection: number };

export type ToGuest =
  | Traffic
  | {
      readonly type: 'spawn';
      readonly id: number;
      readonly command: readonly string[];
      readonly input: string | undefined;
      readonly env: Readonly<Record<string, string>> | undefined;
    }
  | { readonly type: 'kill'; readonly id: number; readonly signal: NodeJS.Signals }
  /** Listens on loopback in the network of process `pid`. Answered like `spawn`, and ended by `kill`. */
  | { readonly type: 'listen'; readonly id: number; readonly pid: number; readonly port: number };

export type FromGuest =
  | Traffic
  | { readonly type: 'ready' }
  | { readonly type: 'started'; readonly id: number; readonly pid: number }
  | { readonly type: 'output'; readonly id: number; readonly stream: 'stdout' | 'stderr'; readonly text: string }
  | { readonly type: 'exit'; readonly id: number; readonly code: number }
  | { readonly type: 'accepted'; readonly connection: number; readonly port: number };

/** One JSON message a line. Both ends are this folder's code, so messages are not checked. */
export function openChannel<In, Out>(
  input: Readable,
  output: Writable,
  receive: (message: In) => void,
): (message: Out) => void {
  createInterface({ input }).on('line', (line) => receive(JSON.parse(line) as In));
  output.on('error', () => undefined);
  return (message) => void output.write(`${JSON.stringify(message)}\n`);
}
