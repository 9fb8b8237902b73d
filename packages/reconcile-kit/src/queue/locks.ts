/** Named mutual exclusion within one process. With leader election, that is the whole operator. */
export class Locks {
  readonly #tails = new Map<string, Promise<unknown>>();

  async hold<A>(name: string, work: () => Promise<A>): Promise<A> {
    const result = (this.#tails.get(name) ?? Promise.resolve()).then(work);
    const tail = result.catch(() => undefined);
    this.#tails.set(name, tail);
    try {
      return await result;
    } finally {
      if (this.#tails.get(name) === tail) this.#tails.delete(name);
    }
  }
}
