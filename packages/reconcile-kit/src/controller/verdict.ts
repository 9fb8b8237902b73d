import type { Phase } from '@keelson/api';
import * as E from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.ts';
import type { Controller, Done, Verdict } from './definition.ts';
import type { StatusDraft } from './status.ts';

export interface Progress {
  readonly deleting: boolean;
  readonly askedForChildren: boolean;
}

/** Derives Ready from how the pass ended and from the gates. */
export function judge(
  { gates = [], readyReasons }: Pick<Controller, 'gates' | 'readyReasons'>,
  result: E.Either<Failure, Done>,
  status: StatusDraft,
  progress: Progress,
): Verdict {
  const notReady = (reason: string, message: string, failure?: Failure): Verdict => ({
    ready: false,
    phase: phaseOf(failure, progress),
    reason: readyReasons?.notReady ?? reason,
    message,
    failure,
  });
  if (E.isLeft(result)) return notReady(result.left.reason, result.left.message, result.left);

  const shut = gates.find((type) => status.condition(type)?.status !== 'True');
  if (shut !== undefined) {
    const { reason = 'NotAllReady', message = 'not known yet' } = status.condition(shut) ?? {};
    return notReady(reason, `${shut}: ${message}`);
  }
  const { reason = readyReasons?.ready ?? 'Ready', message = '' } = result.right;
  return { ready: true, phase: 'Ready', reason, message, failure: undefined };
}

function phaseOf(failure: Failure | undefined, { deleting, askedForChildren }: Progress): Phase {
  if (deleting) return 'Deleting';
  if (failure?.type === 'Invalid') return 'Failed';
  return askedForChildren ? 'Provisioning' : 'Pending';
}
