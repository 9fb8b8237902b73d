import { isDeepStrictEqual } from 'node:util';
import { decodeJson, s, type TypeOf } from '@keelson/api';
import type { VpcRoutes } from '@keelson/api/edge-router';
import type { PolicyRoute, StaticRoute, Vpc } from '@keelson/api/kube-ovn';

/** A Vpc's entries have no field for an owner, so this lists ours. It is written together with them. */
const OWNED_ANNOTATION = 'edge-router.keelson.dev/owned';

const keys = s.array(s.string()).default([]);
const owned = s.object({ routers: keys, policyRoutes: keys, staticRoutes: keys, bfdPort: s.boolean().default(false) });
type Owned = TypeOf<typeof owned>;
const NOTHING: Owned = { routers: [], policyRoutes: [], staticRoutes: [], bfdPort: false };

export function ownedIn({ metadata }: Vpc): Owned {
  return decodeJson(owned, metadata.annotations?.[OWNED_ANNOTATION]) ?? NOTHING;
}

// What Kube-OVN takes for the same entry.
const policyKey = ({ priority, match }: PolicyRoute): string => `${priority} ${match}`;
const staticKey = ({ routeTable, policy, cidr = '' }: StaticRoute): string =>
  [routeTable, policy || 'policyDst', cidr.includes('/') ? cidr : `${cidr}/32`].filter(Boolean).join(' ');

function without<A>(entries: readonly A[] = [], ours: readonly string[], keyOf: (entry: A) => string): A[] {
  const known = new Set(ours);
  return entries.filter((entry) => !known.has(keyOf(entry)));
}

export const foreignStaticRoutes = (vpc: Vpc): StaticRoute[] =>
  without(vpc.spec.staticRoutes, ownedIn(vpc).staticRoutes, staticKey);

interface Merged<A> {
  /** Undefined when the list is right as it is. */
  readonly entries: readonly A[] | undefined;
  readonly ours: readonly string[];
}

/** Somebody else's entry always wins over one of ours with the same key. */
function mergeList<A extends { readonly nextHopIP?: string; readonly action?: string }>(
  current: readonly A[] = [],
  hadKeys: readonly string[],
  wanted: readonly A[],
  keyOf: (entry: A) => string,
): Merged<A> {
  const foreign = without(current, hadKeys, keyOf);
  const ours = without(wanted, foreign.map(keyOf), keyOf);
  const next = [...foreign, ...ours];
  const gist = (entries: readonly A[]): string[] =>
    entries.map((entry) => [keyOf(entry), entry.action, entry.nextHopIP].join()).sort();
  return { entries: isDeepStrictEqual(gist(next), gist(current)) ? undefined : next, ours: ours.map(keyOf) };
}

/** Two zones' routers may ask for the same policy. They then share it. */
function unitedPolicies(wishes: readonly VpcRoutes[]): PolicyRoute[] {
  return [
    ...Map.groupBy(
      wishes.flatMap(({ policyRoutes }) => policyRoutes),
      policyKey,
    ).values(),
  ].map((same) => {
    const hops = new Set(same.flatMap(({ nextHopIP }) => nextHopIP.split(',')));
    return { ...same[0], nextHopIP: [...hops].sort().join(',') || undefined };
  });
}

/** A merge patch that brings our entries up to date, or undefined when they are. `wishes` are by router, oldest first. */
export function mergePatch(vpc: Vpc, wishes: ReadonlyMap<string, VpcRoutes>): object | undefined {
  const had = ownedIn(vpc);
  const all = [...wishes.values()];
  const firstOfEach = [
    ...Map.groupBy(
      all.flatMap(({ staticRoutes }) => staticRoutes),
      staticKey,
    ).values(),
  ].flatMap((same) => same.slice(0, 1));
  const policies = mergeList(vpc.spec.policyRoutes, had.policyRoutes, unitedPolicies(all), policyKey);
  const statics = mergeList<StaticRoute>(vpc.spec.staticRoutes, had.staticRoutes, firstOfEach, staticKey);

  const { enabled = false, ip } = vpc.spec.bfdPort ?? {};
  const port = had.bfdPort || !enabled ? all.find(({ bfdPort }) => bfdPort)?.bfdPort : undefined;
  const portIsRight = port ? enabled && ip === port.ip : !had.bfdPort;
  const bfdPort = portIsRight ? undefined : { enabled: port !== undefined, ip: port?.ip ?? null };

  const next: Owned = {
    routers: [...wishes.keys()],
    policyRoutes: policies.ours,
    staticRoutes: statics.ours,
    bfdPort: port !== undefined,
  };
  const record = wishes.size > 0 ? JSON.stringify(next) : null;
  const isRecorded = record === (vpc.metadata.annotations?.[OWNED_ANNOTATION] ?? null);
  if (isRecorded && !policies.entries && !statics.entries && !bfdPort) return undefined;
  return {
    metadata: { resourceVersion: vpc.metadata.resourceVersion, annotations: { [OWNED_ANNOTATION]: record } },
    spec: { policyRoutes: policies.entries, staticRoutes: statics.entries, bfdPort },
  };
}
