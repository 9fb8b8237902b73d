import type { Kind, KubeObject } from '@keelson/api';
import { ignoring } from '../client/api-error.ts';
import type { Client } from '../client/client.ts';
import { undecoded } from '../client/wire.ts';
import { StatusDraft } from './status.ts';

/** The object being reconciled. Each write carries the version last seen, so none can undo somebody else's. */
export class Subject {
  readonly status: StatusDraft;
  readonly #kind: Kind;
  readonly #client: Client;
  #latest: KubeObject;

  constructor(kind: Kind, object: KubeObject, client: Client) {
    this.#kind = undecoded(kind);
    this.#client = client;
    this.#latest = object;
    this.status = new StatusDraft(object);
  }

  hasFinalizer(name: string): boolean {
    return this.#latest.metadata.finalizers?.includes(name) ?? false;
  }

  async addFinalizer(name: string): Promise<void> {
    if (!this.hasFinalizer(name))
      await this.patchMetadata({ finalizers: [...(this.#latest.metadata.finalizers ?? []), name] });
  }

  async removeFinalizer(name: string): Promise<void> {
    const finalizers = this.#latest.metadata.finalizers?.filter((other) => other !== name);
    await ignoring([404], this.patchMetadata({ finalizers }));
  }

  async patchMetadata(changes: object): Promise<void> {
    const { metadata } = this.#latest;
    this.#latest = await this.#client.patch(this.#kind, metadata, {
      metadata: { ...changes, resourceVersion: metadata.resourceVersion },
    });
  }

  async saveStatus(): Promise<void> {
    const status = this.status.changes();
    if (!status) return;
    const { metadata } = this.#latest;
    const patch = { metadata: { resourceVersion: metadata.resourceVersion }, status };
    this.#latest = await this.#client.patch(this.#kind, metadata, patch, { subresource: 'status' });
    this.status.markSaved(this.#latest);
  }
}
