import { byAge, isDeleting, keyOf } from '@keelson/api';
import { AZEdgeRouter, consentsToRouter, type VpcRoutes } from '@keelson/api/edge-router';
import type { VPC } from '@keelson/api/network';
import { index, watched, type Reader, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { find } from '../shared/owners.ts';

export const routers = watched(AZEdgeRouter, {
  trim: (router) => ({ ...router, status: { vpcRoutes: router.status?.vpcRoutes } }),
});

/** A router can serve thousands of VPCs, and each of them looks for its own entry. */
const entriesByVpc = new WeakMap<AZEdgeRouter, Map<string, VpcRoutes[]>>();

function entriesOf(router: AZEdgeRouter): Map<string, VpcRoutes[]> {
  const entries = entriesByVpc.get(router) ?? Map.groupBy(router.status?.vpcRoutes ?? [], keyOf);
  entriesByVpc.set(router, entries);
  return entries;
}

const routersByVpc = index(routers, (router) => (isDeleting(router) ? [] : [...entriesOf(router).keys()]));

/** What the edge routers that this VPC has accepted ask of it, oldest router first. */
export function edgeRoutesFor(reader: Reader, vpc: VPC): Step<VpcRoutes[]> {
  const key = keyOf(vpc.metadata);
  return pipe(
    find(reader, routersByVpc, key),
    TE.map((found) =>
      found
        .filter(({ metadata }) => consentsToRouter(vpc, metadata.namespace))
        .sort(byAge)
        .flatMap((router) => entriesOf(router).get(key) ?? []),
    ),
  );
}
