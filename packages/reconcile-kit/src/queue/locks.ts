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

  /** Takes the names in one order, whatever order they come in, so that two holders cannot wait for each other. */
  holdAll<A>(names: readonly string[], work: () => Promise<A>): Promise<A> {
    return [...new Set(names)].sort().reduce((inner, name) => () => this.hold(name, inner), work)();
  }
}
