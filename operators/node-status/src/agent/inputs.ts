import { Node, Secret } from '@keelson/api/core';
import type { RouterNodeConfigurationStatus } from '@keelson/api/node-status';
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
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { NodeFacts } from '../plan/facts.ts';
import { RESOURCE_KINDS, secretNamesIn, selects, type Resource } from '../shared/resource.ts';
import { indexOn, resourcesIn, trimNode } from '../shared/sources.ts';

const ownNode = { ...byName(Node), trim: trimNode };
const secrets = byName(Secret, { namespace: OWN_NAMESPACE });

export const INPUT_READS: readonly Readable[] = [ownNode, secrets, ...RESOURCE_KINDS];

export interface Inputs {
  readonly nodeUid: string;
  readonly resources: readonly Resource[];
  readonly facts: NodeFacts;
}

type Ctx = Context<RouterNodeConfigurationStatus>;

function passwordsFor(resources: readonly Resource[], ctx: Ctx): Step<NodeFacts['passwords']> {
  const names = secretNamesIn(resources);
  return pipe(
    allOf(names.map((name) => ctx.get(secrets, name))),
    TE.map((found) => new Map(names.map((name, at) => [name, secretText(found[at], 'password')]))),
  );
}

function addressesOf({ status }: Node): NodeFacts['addresses'] {
  return (status?.addresses ?? [])
    .map(({ address }) => parseAddress(address))
    .filter(E.isRight)
    .map(({ right }) => right);
}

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
    TE.bind('all', () => resourcesIn([ctx.operatorNamespace, ...configNamespaces], ctx)),
    TE.let('resources', ({ all, node }) => all.filter((resource) => selects(resource, node))),
    TE.bind('passwords', ({ resources }) => passwordsFor(resources, ctx)),
    TE.map(({ index, node, resources, passwords }) => ({
      nodeUid: node.metadata.uid,
      resources,
      facts: { index, passwords, addresses: addressesOf(node) },
    })),
  );
}
