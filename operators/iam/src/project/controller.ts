import { falseCondition, type Condition, type Conditioned, type KubeObject } from '@keelson/api';
import { Namespace, ResourceQuota, Secret } from '@keelson/api/core';
import { Organization, Project, projectNamespaceOf } from '@keelson/api/iam';
import { EIp, Subnet, VPC } from '@keelson/api/network';
import {
  allOf,
  byName,
  child,
  controller,
  type Context,
  type Controller,
  type Done,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Settings } from '../settings.ts';
import { applyGrant, grantChildren, mayGrant } from '../shared/rbac.ts';
import { planAdminGrant } from './admin-role.ts';
import { admit } from './admission.ts';
import { provideKeys } from './keys.ts';
import { planNamespace, planQuota } from './namespace.ts';
import { finishNetwork, mustHoldPods, startNetwork } from './network.ts';
import { tearDown, TEARDOWN_USES } from './teardown.ts';

/** Conditions in which Kubernetes says why a namespace is still terminating. */
function namespaceBlockers({ status }: Namespace): string | undefined {
  const messages = (status?.conditions ?? [])
    .filter((condition) => condition.status === 'True')
    .map(({ message }) => message);
  return messages.length > 0 ? messages.join('; ') : undefined;
}

function wrapperBlockers(wrapper: KubeObject & Conditioned<Condition>): string | undefined {
  return falseCondition(wrapper, 'Ready')?.message;
}

const wrapper = { lifetime: 'owner', heldBy: wrapperBlockers } as const;

/** The quota comes first, so that the admins never work without it. */
function grantAccess(project: Project, settings: Settings, { children }: Context<Project>): Step<unknown> {
  return pipe(
    children.applyAll(planQuota(settings)),
    TE.flatMap(() => children.prune(ResourceQuota)),
    TE.flatMap(() => applyGrant(children, planAdminGrant(project, settings))),
  );
}

/** Runs a step now, and gives one that replays its outcome. */
async function outcomeOf<A>(step: Step<A>): Promise<Step<A>> {
  return TE.fromEither(await step());
}

/** Neither a missing network nor a tenant's stray Secret keeps the admins out. */
function furnish(
  project: Project,
  state: { podsHeld: boolean; isNew: boolean },
  settings: Settings,
  ctx: Context<Project>,
): Step<Done> {
  return async () => {
    const started = await outcomeOf(startNetwork(project, ctx));
    const keys = await outcomeOf(provideKeys(project, state.isNew ? undefined : project.status?.sshPublicKey, ctx));
    const access = await outcomeOf(grantAccess(project, settings, ctx));
    const network = ctx.step(
      'NetworkReady',
      pipe(
        started,
        TE.flatMap((parts) => finishNetwork(parts, state.podsHeld, ctx)),
      ),
      (address) => ({ reason: 'Connected', message: `traffic leaves through ${address ?? 'the gateway'}` }),
    );
    return pipe(
      allOf([network, keys, access]),
      TE.as({ message: `namespace ${projectNamespaceOf(project)} is ready` }),
    )();
  };
}

export function projectController(settings: Settings): Controller {
  return controller(Project, {
    owns: [
      child(Namespace, { lifetime: 'owner', heldBy: namespaceBlockers }),
      child(VPC, wrapper),
      child(EIp, wrapper),
      child(Subnet, wrapper),
      child(Secret, { lifetime: 'owner' }),
      ResourceQuota,
      ...grantChildren,
    ],
    reads: [Organization, Namespace, byName(Secret)],
    uses: [mayGrant, ...TEARDOWN_USES],
    childNamespace: projectNamespaceOf,
    finalizer: 'project.kube-dc.com/finalizer',
    summarize: ({ ready }) => ({ ready }),
    reconcile: (project, ctx) =>
      pipe(
        mustHoldPods(ctx),
        TE.flatMap((podsHeld) =>
          pipe(
            admit(project, planNamespace(project, settings, podsHeld), settings.projectLimit, ctx),
            TE.flatMap(({ isNew }) => furnish(project, { podsHeld, isNew }, settings, ctx)),
          ),
        ),
      ),
    finalize: tearDown,
  });
}
