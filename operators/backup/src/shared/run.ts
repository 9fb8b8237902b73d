// What a backup and a restore have in common: each runs once, through stages, and ends done or failed for good.

import { timestamp, type Phase } from '@keelson/api';
import type { Progress, Stage, VMBackup, VMRestore } from '@keelson/api/backup';
import {
  invalid,
  nothingToDo,
  type Context,
  type Failure,
  type StatusPatch,
  type Step,
  type Verdict,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { BytesMoved } from '../format/protocol.ts';
import type { Settings } from '../settings.ts';
import { within } from './deadline.ts';

type Subject = VMBackup | VMRestore;
type RunStatus = Pick<NonNullable<Subject['status']>, 'startTime' | 'progress' | 'failure' | 'phase' | 'message'>;

const CLEAN_UP_RETRY_MS = 30_000;

/** One pass over a backup or a restore. `status` includes what the pass has set so far. */
export class Run<T extends Subject> {
  readonly object: T;
  readonly ctx: Context<T>;
  readonly settings: Settings;
  /** Set when the pass is done with children that it asked for. Only another pass prunes them. */
  needsAnotherPass = false;
  #status: NonNullable<T['status']>;

  constructor(object: T, ctx: Context<T>, settings: Settings) {
    this.object = object;
    this.ctx = ctx;
    this.settings = settings;
    this.#status = object.status ?? {};
  }

  get status(): NonNullable<T['status']> {
    return this.#status;
  }

  get progress(): Progress {
    return this.#status.progress ?? { stage: 'Preparing', since: this.object.metadata.creationTimestamp };
  }

  set(fields: StatusPatch<T> | RunStatus): void {
    this.#status = { ...this.#status, ...fields };
    this.ctx.setStatus(fields as StatusPatch<T>);
  }

  /** A deadline that counts from the start of the current stage. */
  within(seconds: number, reason: string): <A>(step: Step<A>) => Step<A> {
    return within({ since: this.progress.since, seconds, reason });
  }

  /** The new stage is on record before anything is done in it. */
  enter(stage: Stage): Step<void> {
    this.needsAnotherPass = true;
    this.set({ progress: { stage, since: timestamp(), ...(stage === 'Done' && { percent: 100 }) } });
    return this.ctx.saveStatus();
  }

  report({ bytesDone, bytesTotal }: BytesMoved): void {
    const percent = Math.min(100, Math.floor((100 * bytesDone) / Math.max(1, bytesTotal)));
    this.set({ progress: { ...this.progress, percent, bytesDone, bytesTotal } });
  }

  /** How the pass ends, with a timer for the next if that is needed. */
  ending<A extends { readonly afterMs?: number }>(result: A): A {
    return this.needsAnotherPass ? { ...result, afterMs: 0 } : result;
  }

  /** Runs the stages from the recorded one until `Done`. An `Invalid` failure is recorded as final. */
  advance(stages: Partial<Record<Stage, (run: this) => Step<Stage>>>): Step<void> {
    const { failure, startTime } = this.#status;
    if (failure) return TE.left(invalid(failure.reason, failure.message));
    if (!startTime) this.set({ startTime: timestamp(), progress: { stage: 'Preparing', since: timestamp() } });
    const work = stages[this.progress.stage];
    if (!work) return nothingToDo;
    return pipe(
      work(this),
      TE.orElse((stopped) => (stopped.type === 'Invalid' ? this.#giveUp(stopped) : TE.left(stopped))),
      TE.flatMap((next) => this.enter(next)),
      TE.flatMap(() => this.advance(stages)),
    );
  }

  #giveUp({ reason, message }: Failure): Step<never> {
    this.set({ failure: { reason, message, time: timestamp() } });
    return pipe(
      this.ctx.saveStatus(),
      TE.flatMap(() => TE.left(invalid(reason, message))),
    );
  }
}

/** Runs `cleanUp` when the run has failed for good, and keeps that failure as the one to show. */
export function cleaningUpAfterFailure<T extends Subject>(
  run: Run<T>,
  cleanUp: (run: Run<T>) => Step<unknown>,
): <A>(step: Step<A>) => Step<A> {
  return TE.orElse((failure) =>
    run.status.failure
      ? pipe(
          cleanUp(run),
          TE.match(
            (pending): Failure => ({ ...failure, afterMs: pending.afterMs ?? CLEAN_UP_RETRY_MS }),
            () => failure,
          ),
          TE.leftTask,
        )
      : TE.left(failure),
  );
}

/** The kit tells Pending from Provisioning by children, which some stages only read. */
export function summarize(
  { phase, message, reason }: Verdict,
  { status }: Subject,
): Pick<RunStatus, 'phase' | 'message'> {
  const begun = (status?.progress?.stage ?? 'Preparing') !== 'Preparing';
  const shown: Phase = phase === 'Pending' && begun ? 'Provisioning' : phase;
  return { phase: shown, message: message || (phase === 'Ready' ? undefined : reason) };
}
