import { AZEdgeRouter } from '@keelson/api/edge-router';
import { hasCode, messageOf, type Logger } from '@keelson/reconcile-kit';
import { Alarm } from './alarm.ts';
import type { RouterWatch } from './api-server.ts';
import { withFindings, type Findings } from './report.ts';

const RETRY_MS = 5000;
/** After a conflict, the watch needs a moment to bring the other writer's version. */
const AFTER_CONFLICT_MS = 500;

/** Writes a replica's findings to the status, apart from the work on the pod, which must not wait for the API server. */
export class Publisher {
  readonly #watch: RouterWatch;
  readonly #log: Logger;
  readonly #alarm = new Alarm();
  #findings: Findings | undefined;
  #isFailing = false;

  constructor(watch: RouterWatch, log: Logger) {
    this.#watch = watch;
    this.#log = log;
  }

  offer(findings: Findings): void {
    this.#findings = findings;
    this.#alarm.ring();
  }

  async run(): Promise<never> {
    for (;;) await this.#alarm.sleep(await this.#publish());
  }

  /** Gives the time until the next attempt. */
  async #publish(): Promise<number> {
    const { router, client } = this.#watch;
    const status = router?.status && this.#findings && withFindings(router.status, this.#findings);
    if (!router || !status) return RETRY_MS;
    try {
      // The version keeps this from undoing what another replica has just written.
      const patch = { metadata: { resourceVersion: router.metadata.resourceVersion }, status };
      await client.patch(AZEdgeRouter, router.metadata, patch, { subresource: 'status' });
      this.#isFailing = false;
    } catch (error) {
      if (hasCode(error, 409)) return AFTER_CONFLICT_MS * (1 + Math.random());
      if (!this.#isFailing)
        this.#log.warn({ error: messageOf(error) }, 'the status cannot be written; routing goes on');
      this.#isFailing = true;
    }
    return RETRY_MS;
  }
}
