import { isDeepStrictEqual } from 'node:util';
import { type BgpSession, type ReplicaReport, type RouterStatus } from '@keelson/api/edge-router';
import { sortedBy } from '@keelson/reconcile-kit';
import { routeKey } from '../shared/pod-layout.ts';

// All replicas share one object, which etcd caps at 1.5 MiB, and tenants decide how much there is to report.
const MAX_SESSIONS = 1500;
const MAX_LEARNED_ROUTES = 2000;
const MAX_PROBLEMS = 8;
const MAX_PROBLEM_LENGTH = 512;
/** FRR works the time out from an uptime, so it wobbles. */
const SAME_MOMENT_MS = 5000;

export interface Findings extends ReplicaReport {
  readonly sessions: readonly BgpSession[];
}

type Published = Pick<RouterStatus, 'bgpSessions' | 'replicas'>;

const sessionKey = ({ replica, vrf, neighbor, addressFamily }: BgpSession): string =>
  [replica, vrf, neighbor, addressFamily].join(' ');

/** Takes from each group in turn, so that one tenant with very many crowds out nobody else. */
function fairShare<A>(items: readonly A[], groupOf: (item: A) => string, most: number): readonly A[] {
  if (items.length <= most) return items;
  return [...Map.groupBy(items, groupOf).values()]
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((left, right) => left.turn - right.turn)
    .slice(0, most)
    .map(({ item }) => item);
}

function steadied(session: BgpSession, before: BgpSession | undefined): BgpSession {
  const moved = Math.abs(Date.parse(session.establishedAt ?? '') - Date.parse(before?.establishedAt ?? ''));
  return moved <= SAME_MOMENT_MS ? { ...session, establishedAt: before?.establishedAt } : session;
}

/** The shared lists with this replica's share replaced, or undefined when that changes nothing. */
export function withFindings(status: RouterStatus, { sessions, ...report }: Findings): Published | undefined {
  const { bgpSessions = [], replicas = [] } = status;
  const share = (total: number): number => Math.floor(total / (status.routing?.replicas ?? 1));
  const before = new Map(bgpSessions.map((session) => [sessionKey(session), session]));
  const configuredFirst = sortedBy(sessions, (session) => `${session.dynamic ?? false} ${sessionKey(session)}`);
  const ownSessions = fairShare(configuredFirst, ({ vrf }) => vrf, share(MAX_SESSIONS));
  const routes = fairShare(sortedBy(report.learnedRoutes, routeKey), ({ vpc }) => vpc, share(MAX_LEARNED_ROUTES));
  const leftOut = report.learnedRoutes.length - routes.length;
  const problems = [
    ...(leftOut > 0 ? [`${leftOut} of the speakers' routes are not installed in their VPCs; announce fewer`] : []),
    ...report.problems,
  ];
  const own: ReplicaReport = {
    ...report,
    learnedRoutes: sortedBy(routes, routeKey),
    problems: problems.slice(0, MAX_PROBLEMS).map((problem) => problem.slice(0, MAX_PROBLEM_LENGTH)),
  };
  const next = {
    bgpSessions: sortedBy(
      [
        ...bgpSessions.filter(({ replica }) => replica !== own.name),
        ...ownSessions.map((session) => steadied(session, before.get(sessionKey(session)))),
      ],
      sessionKey,
    ),
    replicas: sortedBy([...replicas.filter(({ name }) => name !== own.name), own], ({ name }) => name),
  };
  return isDeepStrictEqual(next, { bgpSessions, replicas }) ? undefined : next;
}
