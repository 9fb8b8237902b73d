import { qualifiedName, type KindNames } from './kind.ts';
import { keyOf, type DraftMeta, type StringMap } from './meta.ts';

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

export interface OwnerName {
  /** With its group, as `qualifiedName` writes it. */
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** The namespaced object for which one of Keelson's operators made this one. */
export function ownerOf(child: { readonly metadata: DraftMeta }): OwnerName | undefined {
  const [kind, namespace, name] = ownerIdOf(child)?.split('/') ?? [];
  return kind && namespace && name ? { kind, namespace, name } : undefined;
}

export function isOwnedByKind(child: { readonly metadata: DraftMeta }, kind: KindNames): boolean {
  return ownerOf(child)?.kind === qualifiedName(kind);
}

/** Makes an object that the kit does not write count as a child of `owner`, an `ownerId`. */
export function ownershipMarks(
  operator: string,
  owner: string,
  labels: StringMap = {},
): { labels: StringMap; annotations: StringMap } {
  return { labels: { ...labels, [OPERATOR_LABEL]: operator }, annotations: { [OWNER_ANNOTATION]: owner } };
}

/** Selects one operator's children. */
export function madeBy(operator: string): { readonly matchLabels: StringMap } {
  return { matchLabels: { [OPERATOR_LABEL]: operator } };
}

export function isPaused({ metadata }: { readonly metadata: DraftMeta }): boolean {
  return metadata.annotations?.[PAUSE_ANNOTATION] === 'true';
}
