import { KubeVRole, KubeVRoleBinding, User } from '@keelson/api/iam';
import { allOf, controller, type Context, type Controller, type Failure, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { applyGrant, grantChildren, mayGrant } from '../shared/rbac.ts';
import { usersWithSub, type Naming } from '../user/identity.ts';
import { firstLive, personOf, planBinding, type Observed } from './plan.ts';

function observe({ spec }: KubeVRoleBinding, ctx: Context<KubeVRoleBinding>): Step<Observed> {
  const { operatorNamespace } = ctx;
  return pipe(
    allOf([
      ctx.get(User, spec.subject, operatorNamespace),
      ctx.get(KubeVRole, spec.roleRef),
      ctx.get(KubeVRole, spec.roleRef, operatorNamespace),
    ]),
    TE.map(([user, ...roles]) => ({ user: firstLive([user]), role: firstLive(roles), operatorNamespace })),
    TE.bind('disabled', ({ user }) =>
      user
        ? pipe(
            usersWithSub(ctx, operatorNamespace, user.spec.sub),
            TE.map((users) => users.some((each) => each.spec.disabled)),
          )
        : TE.right(false),
    ),
  );
}

/** Elsewhere the last good state stays in force. Here that would be access that somebody meant to end. */
function revoke(ctx: Context<KubeVRoleBinding>, why: Failure): Step<never> {
  return pipe(
    ctx.children.prune(),
    TE.flatMap(() => TE.left(why)),
  );
}

export function bindingController(naming: Naming): Controller {
  return controller(KubeVRoleBinding, {
    owns: grantChildren,
    reads: [User, KubeVRole],
    uses: [mayGrant],
    reconcile: (binding, ctx) =>
      pipe(
        observe(binding, ctx),
        TE.flatMap((observed) => {
          const { user, role } = observed;
          ctx.setStatus({ boundTo: personOf(binding, user), roleNamespace: role?.metadata.namespace });
          const grant = planBinding(binding, observed, naming);
          if (E.isLeft(grant)) return revoke(ctx, grant.left);
          const partial = role && KubeVRole.check(role).length > 0 ? ', less the unknown names in its status' : '';
          const message = `${grant.right.subject.name} holds KubeVRole ${binding.spec.roleRef}${partial}`;
          return pipe(applyGrant(ctx.children, grant.right), TE.as({ message }));
        }),
      ),
  });
}
