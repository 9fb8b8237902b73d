import { ConfigMap, Node, selectorText } from '@keelson/api/core';
import type { ChassisNode, OVNChassis } from '@keelson/api/ovn';
import { invalid, listed, waiting, watched, type Context, type Report, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { childMeta } from '../../shared/labels.ts';
import { CHASSIS_SCRIPTS } from '../../shared/scripts.ts';
import { failingAs } from '../../shared/steps.ts';
import { SCRIPTS_SUFFIX } from '../host.ts';
import { planNodesConfig } from '../node-settings.ts';
import { CLAIM_LABEL, claimedBy, planClaims, type Roster } from '../roster.ts';

/** A node's status is large and changes all the time. */
export const nodeMetadata = watched(Node, {
  trim: ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, metadata }),
});

/** The settings come first, so that a node's pods find them. */
export function applyRoster(
  chassis: OVNChassis,
  nodes: readonly Node[],
  roster: readonly ChassisNode[],
  ctx: Context<OVNChassis>,
): Step<unknown> {
  const scripts = ConfigMap.draft({ metadata: childMeta(chassis, SCRIPTS_SUFFIX), data: CHASSIS_SCRIPTS });
  return pipe(
    ctx.children.applyAll([scripts, planNodesConfig(chassis, roster)]),
    TE.flatMap(() => applyClaims(chassis, nodes, roster, ctx)),
    failingAs('NodesError'),
  );
}

/** Each patch holds only if the label is still as it was read, so of two OVNChassis one gets the node. */
export function applyClaims(
  chassis: OVNChassis,
  nodes: readonly Node[],
  roster: readonly ChassisNode[],
  ctx: Context<OVNChassis>,
): Step<unknown> {
  return ctx.target.call(async (client) => {
    for (const { node, value } of planClaims(chassis, nodes, roster)) {
      const before = node.metadata.labels?.[CLAIM_LABEL];
      const fresh = await client.get(Node, node.metadata);
      if (!fresh) continue;
      const { resourceVersion } = fresh.metadata.labels?.[CLAIM_LABEL] === before ? fresh.metadata : node.metadata;
      await client.patch(Node, node.metadata, { metadata: { resourceVersion, labels: { [CLAIM_LABEL]: value } } });
    }
  });
}

/** Asks the API server, since no pass follows this one to find a claim that the cache did not show yet. */
export function releaseClaims(chassis: OVNChassis, ctx: Context<OVNChassis>): Step<unknown> {
  return pipe(
    ctx.target.call((client) => client.list(Node, { labels: claimedBy(chassis) })),
    TE.flatMap((nodes) => applyClaims(chassis, nodes, [], ctx)),
  );
}

export function judgeRoster({ spec }: OVNChassis, { nodes, skipped }: Roster): Report<OVNChassis> {
  const staying = nodes.filter(({ leaving }) => !leaving);
  const byReason = Map.groupBy(skipped, ({ reason }) => reason);
  const problems = [...byReason].map(([reason, group]) => {
    const names = listed(group.map(({ name, holder }) => (holder ? `${name} (${CLAIM_LABEL}=${holder})` : name)));
    const why = {
      NodeManagedByKubeOVN: 'Kube-OVN runs Open vSwitch there',
      NodeConflict: 'another OVNChassis holds them',
      TooManyNodes: `one OVNChassis has room for ${staying.length} such nodes`,
    }[reason];
    return `skipping ${names}: ${why}`;
  });
  if (skipped[0]) return { problem: invalid(skipped[0].reason, `${problems.join('; ')}; narrow spec.nodeSelector`) };
  if (staying.length === 0) {
    const labels = selectorText({ matchLabels: spec.nodeSelector });
    return { problem: waiting('NoMatchingNodes', `no node has the labels ${labels} of spec.nodeSelector`) };
  }
  const gateways = staying.filter(({ gateway }) => gateway);
  return { reason: 'NodesRendered', message: `nodes: ${staying.length}, gateways: ${gateways.length}` };
}
