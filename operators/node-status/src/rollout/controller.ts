import type { Kind } from '@keelson/api';
import { allOf, controller, invalid, type Controller } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { RESOURCE_KINDS, selects, type ResourceObject } from '../shared/resource.ts';
import { nodes, statuses } from '../shared/sources.ts';
import { rolloutOf } from './summary.ts';

function rolloutController(kind: Kind<ResourceObject>, configNamespaces: readonly string[]): Controller {
  return controller(kind, {
    reads: [nodes, statuses],
    reconcile: (resource, ctx) => {
      const trusted = [...new Set([ctx.operatorNamespace, ...configNamespaces])];
      if (!trusted.includes(resource.metadata.namespace)) {
        ctx.setStatus({ selectedNodes: undefined, appliedNodes: undefined });
        const fix = `move it to ${trusted.join(' or ')}, or add its namespace to the chart's configNamespaces`;
        return TE.left(invalid('NamespaceNotAllowed', `routers ignore this namespace; ${fix}`));
      }
      return pipe(
        allOf([ctx.list(nodes), ctx.list(statuses)]),
        TE.flatMapEither(([allNodes, allStatuses]) => {
          const selected = allNodes.filter((node) => selects(resource, node)).map(({ metadata }) => metadata.name);
          const { verdict, ...counts } = rolloutOf(resource, selected, allStatuses);
          ctx.setStatus(counts);
          return verdict;
        }),
      );
    },
  });
}

/** Sums up the nodes' statuses on each resource, so that `kubectl wait` can wait for one change everywhere. */
export const rolloutControllers = (configNamespaces: readonly string[]): Controller[] =>
  RESOURCE_KINDS.map((kind) => rolloutController(kind, configNamespaces));
