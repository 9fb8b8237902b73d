import type { PodSpec, SecurityContext } from './kinds.ts';

/** For a pod: no token, and no variables that name the namespace's Services. */
export const NO_API_ACCESS = {
  automountServiceAccountToken: false,
  enableServiceLinks: false,
} satisfies Partial<PodSpec>;

/** For a container. */
export const NO_PRIVILEGES: SecurityContext = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
};
