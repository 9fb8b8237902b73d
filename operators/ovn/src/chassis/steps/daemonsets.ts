import type { Draft } from '@keelson/api';
import type { DaemonSet, Pod } from '@keelson/api/core';
import type { OVNChassis } from '@keelson/api/ovn';
import { waiting, type Context, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { troubleOf } from '../../shared/pod.ts';
import { daemonSetRollout } from '../../shared/rollout.ts';
import { conditionStep, failingAs } from '../../shared/steps.ts';

export interface DaemonSetFacts {
  readonly draft: Draft<DaemonSet>;
  readonly pods: readonly Pod[];
  /** How many nodes the roster holds. */
  readonly nodes: number;
}

export function daemonSetStep(
  type: 'OVSReady' | 'ControllerReady',
  { draft, pods, nodes }: DaemonSetFacts,
  ctx: Context<OVNChassis>,
): Step<unknown> {
  const work = pipe(
    ctx.children.apply(draft),
    failingAs('DaemonSetError'),
    TE.flatMapEither((set) => {
      const { desiredNumberScheduled = 0, numberReady = 0 } = set.status ?? {};
      if (type === 'ControllerReady') ctx.setStatus({ desiredNumberScheduled, numberReady });
      const { done, progress } = daemonSetRollout(set);
      const summary = `${set.metadata.name}: ${progress}`;
      const hint =
        set.spec?.updateStrategy?.type === 'OnDelete' && progress.includes('updated')
          ? '; delete the old pods to update them'
          : '';
      const unplaced =
        desiredNumberScheduled < nodes
          ? `; no pod on ${nodes - desiredNumberScheduled} of the nodes, whose taints may need spec.tolerations`
          : '';
      if (done && (desiredNumberScheduled > 0 || nodes === 0))
        return E.right({ reason: 'DaemonSetReady', message: summary + unplaced });
      return E.left(waiting('DaemonSetProgressing', summary + (troubleOf(pods) || hint || unplaced)));
    }),
  );
  return conditionStep(ctx, type, work);
}
