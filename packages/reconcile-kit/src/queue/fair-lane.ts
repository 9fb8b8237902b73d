/** First in, first out within a namespace; namespaces take turns, so that one tenant's backlog delays no other. */
export class FairLane {
  readonly #byNamespace = new Map<string, Set<string>>();

  push(key: string): void {
    const namespace = namespaceOf(key);
    this.#byNamespace.set(namespace, (this.#byNamespace.get(namespace) ?? new Set<string>()).add(key));
  }

  delete(key: string): void {
    const namespace = namespaceOf(key);
    const keys = this.#byNamespace.get(namespace);
    if (keys?.delete(key) && keys.size === 0) this.#byNamespace.delete(namespace);
  }

  shift(): string | undefined {
    for (const [namespace, keys] of this.#byNamespace) {
      for (const key of keys) {
        keys.delete(key);
        this.#byNamespace.delete(namespace);
        if (keys.size > 0) this.#byNamespace.set(namespace, keys);
        return key;
      }
    }
    return undefined;
  }
}

function namespaceOf(key: string): string {
  return key.slice(0, Math.max(0, key.indexOf('/')));
}
