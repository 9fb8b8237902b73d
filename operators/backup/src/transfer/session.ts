import type { BytesMoved } from '../format/protocol.ts';
import type { Circumstances } from './errors.ts';
import type { Store } from './store.ts';

/** What every kind of work is done with. */
export interface Session {
  readonly store: Store;
  readonly circumstances: Circumstances;
  progress(this: void, moved: BytesMoved): void;
}
