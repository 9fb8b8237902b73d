import type { KindNames } from '@keelson/api';

export type Verb = 'get' | 'list' | 'watch' | 'create' | 'update' | 'patch' | 'delete' | 'bind' | 'escalate';

/** Access beyond what `reads` and `owns` imply. */
export interface Permission {
  readonly group: string;
  readonly resource: string;
  readonly verbs: readonly Verb[];
  readonly names?: readonly string[];
  /** `OWN_NAMESPACE` keeps it to the operator's namespace. */
  readonly namespace?: string;
}

export function may(
  verbs: readonly Verb[],
  { group, plural }: Pick<KindNames, 'group' | 'plural'>,
  { subresource, ...limits }: Pick<Permission, 'names' | 'namespace'> & { readonly subresource?: string } = {},
): Permission {
  return { group, resource: subresource ? `${plural}/${subresource}` : plural, verbs, ...limits };
}
