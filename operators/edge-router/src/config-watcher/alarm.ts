/** A sleep that can be cut short. A ring while nobody sleeps ends the next sleep at once. */
export class Alarm {
  #rung = Promise.withResolvers<void>();

  readonly ring = (): void => this.#rung.resolve();

  async sleep(ms: number): Promise<void> {
    const timer = setTimeout(this.ring, ms);
    await this.#rung.promise;
    clearTimeout(timer);
    this.#rung = Promise.withResolvers<void>();
  }
}
