import { qualifiedName, type KindNames } from './kind.ts';
import { keyOf, type DraftMeta } from './meta.ts';

/** On every child: the operator that made it. Caches of children select by it. */
export const OPERATOR_LABEL = 'keelson.dev/operator';
/** On every child: its owner, as `ownerId` writes it. */
export const OWNER_ANNOTATION = 'keelson.dev/owner';
/** On every child: a digest of what was last applied. */
export const APPLIED_ANNOTATION = 'keelson.dev/applied';
/** Set to "true" on an object to have its operator leave it and its children alone. */
export const PAUSE_ANNOTATION = 'keelson.dev/paused';

/** `VPC.virtualization.k8c.io/team-a/main`. It holds no UID, so a restored owner finds its children again. */
export function ownerId(kind: Pick<KindNames, 'kind' | 'group'>, owner: Pick<DraftMeta, 'name' | 'namespace'>): string {
  return `${qualifiedName(kind)}/${keyOf(owner)}`;
}

export function ownerIdOf(child: { readonly metadata: DraftMeta }): string | undefined {
  return child.metadata.annotations?.[OWNER_ANNOTATION];
}
