import { isDeleting } from '@keelson/api';
import { Node, Secret } from '@keelson/api/core';
import { L2VNI, L3Passthrough, L3VNI, Underlay, type RouterNodeConfigurationStatus } from '@keelson/api/node-status';
import { parseAddress } from '@keelson/ip';
import {
  allOf,
  byName,
  OWN_NAMESPACE,
  secretText,
  waiting,
  type Context,
  type Readable,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { NodeFacts } from '../plan/facts.ts';
import { asResource, selects, type Resource } from '../resource.ts';
import { indexOn, trimNode } from '../sources.ts';

const ownNode = { ...byName(Node), trim: trimNode };
const secrets = byName(Secret, { namespace: OWN_NAMESPACE });

export const inputSources: readonly Readable[] = [ownNode, secrets, Underlay, L3VNI, L2VNI, L3Passthrough];

export interface Inputs {
  readonly nodeUid: string;
  readonly resources: readonly Resource[];
  readonly facts: NodeFacts;
}

type Ctx = Context<RouterNodeConfigurationStatus>;

const resourcesFor = (node: Node, trusted: readonly string[], ctx: Ctx): Step<Resource[]> =>
  pipe(
    allOf([ctx.list(Underlay), ctx.list(L3VNI), ctx.list(L2VNI), ctx.list(L3Passthrough)]),
    TE.map((lists) => lists.flat().map(asResource)),
    TE.map((all) =>
      all.filter((one) => trusted.includes(one.metadata.namespace) && !isDeleting(one) && selects(one, node)),
    ),
  );

function passwordsFor(resources: readonly Resource[], ctx: Ctx): Step<NodeFacts['passwords']> {
  const neighbors = resources.flatMap((resource) => (resource.kind === 'Underlay' ? resource.spec.neighbors : []));
  const names = [...new Set(neighbors.flatMap(({ passwordSecret }) => passwordSecret ?? []))];
  return pipe(
    allOf(names.map((name) => ctx.get(secrets, name))),
    TE.map((found) => new Map(names.map((name, at) => [name, secretText(found[at], 'password')]))),
  );
}

const addressesOf = ({ status }: Node): NodeFacts['addresses'] =>
  (status?.addresses ?? [])
    .map(({ address }) => parseAddress(address))
    .filter(E.isRight)
    .map(({ right }) => right);

/** Everything that the cluster says about this node's router. The pass runs again when any of it changes. */
export function readInputs(
  status: RouterNodeConfigurationStatus,
  configNamespaces: readonly string[],
  ctx: Ctx,
): Step<Inputs> {
  return pipe(
    TE.fromNullable(waiting('NoNodeIndex', 'waiting for the operator to give this node an index'))(indexOn(status)),
    TE.bindTo('index'),
    TE.bind('node', () => ctx.require(ownNode, status.metadata.name)),
    TE.bind('resources', ({ node }) => resourcesFor(node, [ctx.operatorNamespace, ...configNamespaces], ctx)),
    TE.bind('passwords', ({ resources }) => passwordsFor(resources, ctx)),
    TE.map(({ index, node, resources, passwords }) => ({
      nodeUid: node.metadata.uid,
      resources,
      facts: { index, passwords, addresses: addressesOf(node) },
    })),
  );
}
