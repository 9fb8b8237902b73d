import type { Grant } from '../shared/rbac.ts';
import type { Naming } from '../user/identity.ts';

export const ORG_ADMIN = 'org-admin';

export function adminsOf(organization: string, { groupsPrefix }: Pick<Naming, 'groupsPrefix'>): Grant['subject'] {
  return { kind: 'Group', name: `${groupsPrefix}${organization}:${ORG_ADMIN}` };
}
