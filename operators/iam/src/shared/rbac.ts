import type { Draft, StringMap } from '@keelson/api';
import { Role, RoleBinding, type PolicyRule } from '@keelson/api/core';
import { child, may, NAME_TAKEN, nothingToDo, type Children, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';

const RBAC_GROUP = Role.group;

export const READ = ['get', 'list', 'watch'] as const;
export const WRITE = ['create', 'update', 'patch', 'delete', 'deletecollection'] as const;

/** A Role, and its binding to one user or group. */
export interface Grant {
  readonly roleName: string;
  readonly bindingName: string;
  readonly subject: { readonly kind: 'User' | 'Group'; readonly name: string };
  readonly rules: readonly PolicyRule[];
  readonly labels?: StringMap;
}

export const grantChildren = [
  Role,
  child(RoleBinding, {
    replaceWhen: ({ roleRef }, wanted) => roleRef.kind !== wanted.roleRef.kind || roleRef.name !== wanted.roleRef.name,
  }),
];

/** The operator hands out access that it does not hold. It may bind Roles only, never a ClusterRole. */
export const mayGrant = may(['escalate', 'bind'], Role);

function planGrant({ roleName, bindingName, subject, rules, labels }: Grant): { role: Draft; binding: Draft } {
  return {
    role: Role.draft({ metadata: { name: roleName, labels }, rules }),
    binding: RoleBinding.draft({
      metadata: { name: bindingName, labels },
      roleRef: { apiGroup: RBAC_GROUP, kind: 'Role', name: roleName },
      subjects: [{ apiGroup: RBAC_GROUP, ...subject }],
    }),
  };
}

/** Never leaves the subject bound to somebody else's Role of the same name. */
export function applyGrant(children: Children, grant: Grant): Step<unknown> {
  const { role, binding } = planGrant(grant);
  return pipe(
    children.apply(role),
    TE.tapError(({ reason }) =>
      reason === NAME_TAKEN ? children.remove(RoleBinding, binding.body.metadata) : nothingToDo,
    ),
    TE.flatMap(() => children.apply(binding)),
  );
}
