import { byAge, keyOf } from '@keelson/api';
import { EVPNPolicy, VNI_LABEL, type AZEdgeRouter, type ResolvedVpc } from '@keelson/api/edge-router';
import { orThrow, type Parsed } from '@keelson/ip';
import { parseRouteDistinguisher, parseRouteTarget, parseVni } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { defaultTarget } from '../shared/route-targets.ts';
import { settle } from './claims.ts';
import { normalReference, type Candidate } from './discovery.ts';

export type EvpnIdentity = Pick<ResolvedVpc, 'vni' | 'rd' | 'importRTs' | 'exportRTs' | 'evpnPolicy'>;

export interface PolicyTarget {
  /** `<namespace>/<name>`. */
  readonly router: string;
  readonly vpc: string;
}

export function targetsOf({ metadata, spec }: EVPNPolicy): PolicyTarget[] {
  return spec.targets.map(({ azEdgeRouterRef: { name, namespace, vpc } }) => {
    const home = namespace || metadata.namespace;
    return { router: keyOf({ name, namespace: home }), vpc: normalReference(vpc, home) };
  });
}

/** A target may name a VPC of another namespace in either of its forms. */
export const isNamed = (vpc: ResolvedVpc, reference: string): boolean =>
  reference === vpc.name || (vpc.namespace !== undefined && reference === `${vpc.namespace}/${vpc.vpcName}`);

function identityFrom({ metadata, spec }: EVPNPolicy): EvpnIdentity {
  const canonical = (targets: readonly string[] = []): string[] | undefined =>
    targets.length === 0 ? undefined : [...new Set(targets.map((target) => orThrow(parseRouteTarget(target))))];
  return {
    vni: spec.vni,
    rd: orThrow(parseRouteDistinguisher(spec.rd)),
    importRTs: canonical(spec.importRTs),
    exportRTs: canonical(spec.exportRTs),
    evpnPolicy: keyOf(metadata),
  };
}

function wantedBy(
  candidate: Candidate,
  policies: readonly EVPNPolicy[],
  previous: ResolvedVpc | undefined,
): Parsed<EvpnIdentity> {
  for (const policy of policies.toSorted(byAge)) {
    if (EVPNPolicy.check(policy).length === 0) return E.right(identityFrom(policy));
    // A policy that was edited into a mistake keeps its last good values.
    if (previous?.evpnPolicy !== keyOf(policy.metadata)) continue;
    const { vni, rd, importRTs, exportRTs, evpnPolicy } = previous;
    return E.right({ vni, rd, importRTs, exportRTs, evpnPolicy });
  }
  if (candidate.vniLabel === undefined) return E.right({});
  const labelled = parseVni(candidate.vniLabel);
  return E.isLeft(labelled) ? E.left(`label ${VNI_LABEL}: ${labelled.left}`) : E.right({ vni: labelled.right });
}

/** Each VPC's EVPN identity, by name. No two VPCs of one router share a VNI or a route distinguisher. */
export function resolveEvpn(
  router: AZEdgeRouter,
  candidates: readonly Candidate[],
  policies: readonly EVPNPolicy[],
  previous: ReadonlyMap<string, ResolvedVpc>,
): Map<string, Parsed<EvpnIdentity>> {
  const key = keyOf(router.metadata);
  const bindings = policies.flatMap((policy) => targetsOf(policy).map((target) => ({ ...target, policy })));
  const byVpc = Map.groupBy(
    bindings.filter((binding) => binding.router === key),
    ({ vpc }) => vpc,
  );
  const wanted = candidates.map((candidate) => {
    const bound = [candidate.reference, candidate.name].flatMap((name) => byVpc.get(name) ?? []);
    const result = wantedBy(
      candidate,
      bound.map(({ policy }) => policy),
      previous.get(candidate.name),
    );
    return [candidate.name, result] as const;
  });

  const things = ({ vni, rd }: EvpnIdentity = {}): string[] =>
    vni === undefined ? [] : [`VNI ${vni}`, `route distinguisher ${rd ?? defaultTarget(router.spec.asn ?? 0, vni)}`];
  const losers = settle(
    wanted.map(([name, result]) => ({
      claimant: name,
      wants: E.isRight(result) ? things(result.right) : [],
      had: things(previous.get(name)),
    })),
  );
  const identities = new Map<string, Parsed<EvpnIdentity>>(wanted);
  for (const [name, thing] of losers)
    identities.set(name, E.left(`${thing} belongs to another VPC of this router; choose another`));
  return identities;
}
