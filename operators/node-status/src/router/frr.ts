import { digest, type Logger } from '@keelson/reconcile-kit';
import { reloadFrr, type Reloaded, type Run } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';

/** A refused configuration is half applied and rolled back at each try, so it is not tried at every resync. */
const RETRY_REFUSED_MS = 300_000;

export class Frr {
  readonly #run: Run;
  readonly #refusals = new Map<string, Reloaded>();

  constructor(run: Run) {
    this.#run = run;
  }

  async load(config: string, log: Logger): Promise<Reloaded> {
    const key = digest(config);
    const outcome = this.#refusals.get(key) ?? (await reloadFrr(this.#run, config));
    if (E.isRight(outcome)) {
      if (outcome.right === 'reloaded') log.info('reloaded FRR');
    } else if (outcome.left.refused.length + outcome.left.kept.length > 0 && !this.#refusals.has(key)) {
      this.#refusals.set(key, outcome);
      setTimeout(() => this.#refusals.delete(key), RETRY_REFUSED_MS).unref();
    }
    return outcome;
  }
}
