import type { Logger } from '@keelson/reconcile-kit';
import { readIfPresent, reloadFrr, type Reloaded, type ReloadFailure, type Run } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { withoutEarlyImports } from '../dataplane/frr.ts';
import { FRR_CONFIG_FOLDER } from '../shared/pod-layout.ts';

/** Each attempt puts the acceptable lines in force for a moment, so a refused configuration is seldom tried again. */
const RETRY_REFUSED_MS = 10 * 60_000;

/** Keeps FRR on a configuration, or on the last one that it took. */
export class FrrKeeper {
  readonly #run: Run;
  readonly #log: Logger;
  #failed: (ReloadFailure & { readonly config: string; readonly at: number }) | undefined;

  constructor(run: Run, log: Logger) {
    this.#run = run;
    this.#log = log;
  }

  /** Gives what went wrong, if anything did. */
  async hold(config: string): Promise<string | undefined> {
    const failed = this.#failed;
    const wasRefused = failed?.config === config && failed.refused.length > 0;
    if (wasRefused && performance.now() - failed.at < RETRY_REFUSED_MS) return failed.message;

    const result = await this.#reload(config);
    this.#failed = E.isLeft(result) ? { ...result.left, config, at: performance.now() } : undefined;
    if (E.isRight(result) && result.right === 'reloaded') this.#log.info('FRR reloaded');
    return this.#failed?.message;
  }

  async #reload(config: string): Promise<Reloaded> {
    const first = withoutEarlyImports(config, (await readIfPresent(`${FRR_CONFIG_FOLDER}/frr.conf`)) ?? '');
    const result = await reloadFrr(this.#run, first);
    return first === config || E.isLeft(result) ? result : reloadFrr(this.#run, config);
  }
}
