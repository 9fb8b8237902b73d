import { allOf, validating, type Admission, type Findings, type Runtime, type Webhook } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import { asResource, RESOURCE_KINDS, type ResourceObject } from '../shared/resource.ts';
import { nodes, resourcesIn, statuses } from '../shared/sources.ts';
import { displacementBy } from './displacement.ts';

async function examine(
  { object, previous }: Admission<ResourceObject>,
  trusted: readonly string[],
  { reader }: Runtime,
): Promise<Findings> {
  if (previous?.metadata.generation === object.metadata.generation || !trusted.includes(object.metadata.namespace))
    return {};
  const read = await allOf([resourcesIn(trusted, reader), reader.list(nodes), reader.list(statuses)])();
  if (E.isLeft(read)) return { warnings: [`conflicts with newer resources were not checked: ${read.left.message}`] };
  const [resources, allNodes, allStatuses] = read.right;
  const found = displacementBy(asResource(object), { resources, nodes: allNodes, statuses: allStatuses });
  if (!found) return {};
  const victim = `${found.victim.kind} ${found.victim.metadata.name}`;
  const message = `conflicts with ${victim} on node ${found.node} and, being older, would take it down; change or delete that one first`;
  return { errors: [{ field: 'spec', message }] };
}

/**
 * The older of two resources wins a conflict, so an edit to it could take down a newer one that works. This refuses
 * such an edit. It fails open: the operator may be unreachable because of the very mistake that the edit fixes.
 */
export function editGuards(configNamespaces: readonly string[]): Webhook[] {
  return RESOURCE_KINDS.map((kind) =>
    validating(kind, {
      operations: ['UPDATE'],
      failurePolicy: 'Ignore',
      reads: [...RESOURCE_KINDS, nodes, statuses],
      validate: (admission, runtime) => examine(admission, [runtime.namespace, ...configNamespaces], runtime),
    }),
  );
}
