import { ownerOf, type FieldError, type KubeObject } from '@keelson/api';
import { Namespace } from '@keelson/api/core';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import { isProjectNamespace, SHARED_WITH_ANNOTATION } from '@keelson/api/network';
import { quote } from '@keelson/ip';
import {
  allOf,
  ifNotInstalled,
  nothingToDo,
  watched,
  type Findings,
  type Reader,
  type Source,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { allSubnets, foreignVpcs, onDemand, ours } from '../shared/sources.ts';
import type { Mention } from './mentions.ts';

const groups = watched(kubeOvn.SecurityGroup, { trim: (group) => ({ ...group, spec: {}, status: undefined }) });
const pools = watched(kubeOvn.IPPool, {
  trim: (pool) => ({ ...pool, spec: { subnet: pool.spec.subnet }, status: undefined }),
});
const definitions = watched(NetworkAttachmentDefinition, { trim: (definition) => ({ ...definition, spec: {} }) });

export const JUDGE_READS = [
  Namespace,
  allSubnets,
  foreignVpcs,
  onDemand(kubeOvn.SecurityGroup),
  onDemand(kubeOvn.IPPool),
  onDemand(NetworkAttachmentDefinition),
];

type Standing = 'allowed' | 'missing' | 'refused';

interface Tenant {
  readonly namespace: string;
  /** Outside Projects, workloads may also use what the platform made for itself. */
  readonly isProject: boolean;
}

function isSharedWith({ metadata }: KubeObject, namespace: string): boolean {
  const guests = metadata.annotations?.[SHARED_WITH_ANNOTATION]?.split(',') ?? [];
  return guests.some((guest) => guest.trim() === namespace || guest.trim() === '*');
}

function standingOf(target: KubeObject | undefined, { namespace, isProject }: Tenant): Standing {
  if (!target) return 'missing';
  const owner = ownerOf(target)?.namespace;
  return owner === namespace || isSharedWith(target, namespace) || (owner === undefined && !isProject)
    ? 'allowed'
    : 'refused';
}

function examine(reader: Reader, mention: Mention, tenant: Tenant): Step<Standing> {
  const get = <T extends KubeObject>(source: Source<T>, name: string, namespace?: string): Step<T | undefined> =>
    pipe(reader.get(source, name, namespace), ifNotInstalled(undefined));
  const ofSubnet = (name: string): Step<Standing> =>
    pipe(
      get(allSubnets, name),
      TE.map((subnet) =>
        subnet?.spec.namespaces?.includes(tenant.namespace) ? 'allowed' : standingOf(subnet, tenant),
      ),
    );

  switch (mention.kind) {
    case 'Subnet':
      return ofSubnet(mention.name);
    case 'Vpc':
      return pipe(
        allOf([get(ours(kubeOvn.Vpc), mention.name), get(foreignVpcs, mention.name)]),
        TE.map(([own, foreign]) => standingOf(own ?? foreign, tenant)),
      );
    case 'SecurityGroup':
      return pipe(
        get(groups, mention.name),
        TE.map((group) => standingOf(group, tenant)),
      );
    case 'IPPool':
      return pipe(
        get(pools, mention.name),
        TE.flatMap((pool) => (pool ? ofSubnet(pool.spec.subnet ?? '') : TE.right<never, Standing>('missing'))),
      );
    case 'NetworkAttachmentDefinition':
      return pipe(
        mention.namespace === tenant.namespace ? nothingToDo : get(definitions, mention.name, mention.namespace),
        TE.map((found) =>
          mention.namespace === tenant.namespace || (found && isSharedWith(found, tenant.namespace))
            ? 'allowed'
            : 'refused',
        ),
      );
    case 'Platform':
    case 'Unreadable':
      return TE.right('refused');
  }
}

/** The same words for what is missing and what is somebody else's, so that a refusal tells nothing about other tenants. */
function refusal(mention: Mention, namespace: string): FieldError {
  const { field } = mention;
  if (mention.kind === 'Unreadable') return { field, message: mention.problem };
  if (mention.kind === 'Platform')
    return { field, message: 'only system namespaces may set this annotation; remove it' };
  const name = mention.kind === 'NetworkAttachmentDefinition' ? `${mention.namespace}/${mention.name}` : mention.name;
  const own =
    mention.kind === 'NetworkAttachmentDefinition'
      ? 'name one of its own'
      : 'use a real name from the status of one of its own';
  const fix = `${own}, or have the owner list the namespace in the annotation ${SHARED_WITH_ANNOTATION}`;
  return { field, message: `namespace ${namespace} has no ${mention.kind} ${quote(name)}; ${fix}` };
}

/**
 * `missing` says what a name that does not exist yet leads to. A pod is refused: another tenant could still take the
 * name, and Kube-OVN leaves a pod with a missing security group unfiltered. A VM only draws a warning, since its pod is
 * judged in turn.
 */
export async function judge(
  reader: Reader,
  namespace: string,
  mentions: readonly Mention[],
  missing: 'refuse' | 'warn',
): Promise<Findings> {
  const examined = await pipe(
    reader.get(Namespace, namespace),
    // A namespace too new for the cache is treated as the stricter kind.
    TE.map((home) => ({ namespace, isProject: !home || isProjectNamespace(home) })),
    TE.flatMap((tenant) => allOf(mentions.map((mention) => examine(reader, mention, tenant)))),
  )();
  if (E.isLeft(examined)) throw new Error(examined.left.message);

  const having = (standing: Standing): FieldError[] =>
    mentions
      .filter((_, position) => examined.right[position] === standing)
      .map((mention) => refusal(mention, namespace));
  return missing === 'refuse'
    ? { errors: [...having('refused'), ...having('missing')] }
    : { errors: having('refused'), warnings: having('missing').map(({ field, message }) => `${field}: ${message}`) };
}
