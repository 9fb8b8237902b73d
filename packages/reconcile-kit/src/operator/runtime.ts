import type { Registry } from 'prom-client';
import type { Reader } from '../cache/reader.ts';
import type { Readable } from '../cache/source.ts';
import type { Client } from '../client/client.ts';
import type { Logger } from '../log.ts';
import type { Permission } from '../permission.ts';

/** What webhooks and tasks work with, outside any pass. */
export interface Runtime {
  /** Cached reads of what was declared in `reads`. Give namespaces explicitly. */
  readonly reader: Reader;
  readonly client: Client;
  readonly namespace: string;
  readonly log: Logger;
  readonly registry: Registry;
  /** Aborts when the operator stops. */
  readonly signal: AbortSignal;
}

export interface Needs {
  readonly reads?: readonly Readable[];
  readonly uses?: readonly Permission[];
}

/** Work that no single object drives. It is run again, with backoff, until it resolves. */
export interface Task extends Needs {
  readonly name: string;
  /** By default a task runs on the leader only. */
  readonly everyReplica?: boolean;
  run(this: void, runtime: Runtime): Promise<void>;
}
