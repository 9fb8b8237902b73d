import { timestamp } from '@keelson/api';
import type { BgpSession, LearnedRoute } from '@keelson/api/edge-router';
import { show, type Answer, type Run } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import * as t from 'io-ts';
import type { Replica } from '../dataplane/replica.ts';

const peerJson = t.intersection([
  t.type({ state: t.string }),
  t.partial({
    hostname: t.string,
    remoteAs: t.number,
    dynamicPeer: t.boolean,
    pfxRcd: t.number,
    pfxSnt: t.number,
    peerUptimeEstablishedEpoch: t.number,
  }),
]);
const familyJson = t.partial({ peers: t.record(t.string, peerJson) });
const summaryJson = t.record(
  t.string,
  t.partial({ ipv4Unicast: familyJson, ipv6Unicast: familyJson, l2VpnEvpn: familyJson }),
);

const routesJson = t.record(
  t.string,
  t.partial({ routes: t.record(t.string, t.array(t.partial({ valid: t.boolean, peerId: t.string }))) }),
);

const FAMILIES = [
  ['ipv4Unicast', 'ipv4'],
  ['ipv6Unicast', 'ipv6'],
  ['l2VpnEvpn', 'evpn'],
] as const;

export interface BgpState {
  readonly sessions: readonly BgpSession[];
  readonly learnedRoutes: readonly LearnedRoute[];
}

function sessionsOf(replica: string, summary: t.TypeOf<typeof summaryJson>): BgpSession[] {
  return Object.entries(summary).flatMap(([vrf, families]) =>
    FAMILIES.flatMap(([key, addressFamily]) =>
      Object.entries(families[key]?.peers ?? {}).map(([neighbor, peer]) => {
        const upSince = peer.state === 'Established' ? peer.peerUptimeEstablishedEpoch : undefined;
        return {
          replica,
          vrf,
          neighbor,
          addressFamily,
          state: peer.state,
          ...(peer.remoteAs ? { remoteASN: peer.remoteAs } : {}),
          // The peer chose this text.
          ...(peer.hostname && { hostname: peer.hostname.replaceAll(/[^\w.-]/g, '?').slice(0, 63) }),
          ...(peer.dynamicPeer && { dynamic: true }),
          prefixesReceived: peer.pfxRcd ?? 0,
          prefixesSent: peer.pfxSnt ?? 0,
          ...(upSince ? { establishedAt: timestamp(new Date(upSince * 1000)) } : {}),
        };
      }),
    ),
  );
}

export async function readBgpState(run: Run, podName: string, { tenants }: Replica): Answer<BgpState> {
  const summary = await show(run, 'bgp vrf all summary', summaryJson);
  if (E.isLeft(summary)) return summary;
  const sessions = sessionsOf(podName, summary.right);
  const announcing = sessions.filter(({ dynamic, prefixesReceived }) => dynamic && prefixesReceived);
  if (announcing.length === 0) return E.right({ sessions, learnedRoutes: [] });

  const tables = await show(run, 'bgp vrf all ipv4 unicast', routesJson);
  if (E.isLeft(tables)) return tables;
  const speakers = new Set(announcing.map(({ vrf, neighbor }) => `${vrf} ${neighbor}`));
  const learnedRoutes = tenants.flatMap(({ name, vrf }) =>
    Object.entries(tables.right[vrf]?.routes ?? {}).flatMap(([cidr, paths]) =>
      paths.flatMap(({ valid, peerId }) =>
        valid && peerId && speakers.has(`${vrf} ${peerId}`) ? [{ vpc: name, cidr, nextHopIP: peerId }] : [],
      ),
    ),
  );
  return E.right({ sessions, learnedRoutes });
}
