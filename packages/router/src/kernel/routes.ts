import * as ip from '@keelson/ip';
import {
  familyFlag,
  MAIN_TABLE,
  option,
  OWN_PROTOCOL,
  type Network,
  type Route,
  type Rule,
  type Step,
} from './model.ts';
import { destinationOf, type ObservedRoute, type ObservedRule } from './observe.ts';

/** zebra reads this as distance 255, so any default route that it learns wins. */
const LAST_RESORT_METRIC = 4278198272;
const LOCAL_TABLE = 255;
const AFTER_VRFS = 32765;
const ROUTE_TYPES = { unicast: '1', blackhole: '6', unreachable: '7', prohibit: '8', throw: '9' };
const defaultMetric = (family: ip.Family): number => (family === 'IPv4' ? 0 : 1024);
const ownProtocol = ['protocol', String(OWN_PROTOCOL)];

export const everywhere = (family: ip.Family): ip.Cidr => new ip.Cidr(new ip.Address(family, 0n), 0);

/** The network's routes, and the unreachable default of each VRF. */
export function routesOf({ links, routes = [] }: Network): Route[] {
  const lastResorts = links.flatMap(({ owner, device }) =>
    device.kind !== 'vrf'
      ? []
      : ip.FAMILIES.map((family): Route => ({
          owner,
          to: everywhere(family),
          type: 'unreachable',
          table: device.table,
          metric: LAST_RESORT_METRIC,
        })),
  );
  return [...lastResorts, ...routes];
}

/** What identifies a route to the kernel, as arguments. */
const slotOf = ({ to, table = MAIN_TABLE, metric }: Route): string[] =>
  [to, 'table', table, 'metric', metric || defaultMetric(to.family)].map(String);

const observedSlotOf = (route: ObservedRoute): string[] =>
  [destinationOf(route), 'table', route.table ?? MAIN_TABLE, 'metric', route.metric ?? 0].map(String);

const isSameRoute = (route: Route, current: ObservedRoute | undefined): boolean =>
  current?.type === ROUTE_TYPES[route.type ?? 'unicast'] &&
  current.gateway === route.via?.toString() &&
  (route.device === undefined || route.device === current.dev) &&
  (route.onlink ?? false) === (current.flags?.includes('onlink') ?? false);

export function planRoutes(wanted: readonly Route[], observed: readonly ObservedRoute[]): Step[] {
  const held = new Map(observed.map((route) => [observedSlotOf(route).join(), route]));
  const slots = new Set(wanted.map((route) => slotOf(route).join()));
  const additions = wanted
    .filter((route) => !isSameRoute(route, held.get(slotOf(route).join())))
    // A gateway must be reachable before a route can use it.
    .toSorted((a, b) => Number(a.via !== undefined) - Number(b.via !== undefined))
    .map((route) => ({
      owner: route.owner,
      needs: route.device,
      args: [
        familyFlag(route.to.family),
        'route',
        // Plain `add` fails, and so spares, a route of someone else's in that slot.
        held.has(slotOf(route).join()) ? 'replace' : 'add',
        route.type ?? 'unicast',
        ...slotOf(route),
        ...ownProtocol,
        ...option('via', route.via),
        ...option('dev', route.device),
        ...(route.onlink ? ['onlink'] : []),
      ],
    }));
  const removals = observed
    .filter((route) => !slots.has(observedSlotOf(route).join()))
    .map((route) => ({
      args: [familyFlag(route.family), 'route', 'delete', ...observedSlotOf(route), ...ownProtocol],
    }));
  return [...additions, ...removals];
}

const narrowing = (cidr: ip.Cidr | undefined): ip.Cidr | undefined => (cidr?.prefixLength ? cidr : undefined);

const ruleArgs = (rule: Rule): string[] => [
  ...option('priority', rule.priority),
  ...option('from', narrowing(rule.from)),
  ...option('to', narrowing(rule.to)),
  ...option('fwmark', rule.fwmark),
  ...option('iif', rule.iif),
  ...option('table', rule.table),
];

function observedRuleArgs(rule: ObservedRule): string[] {
  const cidr = (address: string | undefined, length = ip.BITS[rule.family]): string | undefined =>
    address === undefined || address === 'all' ? undefined : `${address}/${length}`;
  return [
    ...option('priority', rule.priority),
    ...option('from', cidr(rule.src, rule.srclen)),
    ...option('to', cidr(rule.dst, rule.dstlen)),
    ...option('fwmark', rule.fwmark === undefined ? undefined : Number(rule.fwmark)),
    ...option('iif', rule.iif),
    ...option('table', rule.table),
  ];
}

/** The kernel's own rule is moved for good: its copy carries no mark of ours, so it is never pruned. */
function moveLocalRule(family: ip.Family, observed: readonly ObservedRule[]): Step[] {
  const has = (priority: number): boolean =>
    observed.some((rule) => rule.family === family && rule.priority === priority && rule.table === String(LOCAL_TABLE));
  const step = (verb: string, priority: number): Step => ({
    link: `local rule ${family}`,
    args: [familyFlag(family), 'rule', verb, 'priority', String(priority), 'table', String(LOCAL_TABLE)],
  });
  return [...(has(AFTER_VRFS) ? [] : [step('add', AFTER_VRFS)]), ...(has(0) ? [step('delete', 0)] : [])];
}

export function planRules({ rules = [], localTableLast }: Network, observed: readonly ObservedRule[]): Step[] {
  const command = (verb: string, family: ip.Family, args: string[]): string[] => [
    familyFlag(family),
    'rule',
    verb,
    ...args,
    ...ownProtocol,
  ];
  const ours = observed.filter((rule) => rule.protocol === String(OWN_PROTOCOL));
  const held = new Map(ours.map((rule) => [[rule.family, ...observedRuleArgs(rule)].join(), rule]));
  const wanted = new Map(rules.map((rule) => [[rule.family, ...ruleArgs(rule)].join(), rule]));
  return [
    ...(localTableLast ? ip.FAMILIES.flatMap((family) => moveLocalRule(family, observed)) : []),
    ...[...held]
      .filter(([key]) => !wanted.has(key))
      .map(([, rule]) => ({ args: command('delete', rule.family, observedRuleArgs(rule)) })),
    ...[...wanted]
      .filter(([key]) => !held.has(key))
      .map(([, rule]) => ({ owner: rule.owner, args: command('add', rule.family, ruleArgs(rule)) })),
  ];
}
