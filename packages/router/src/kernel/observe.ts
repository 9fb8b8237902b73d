import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import * as t from 'io-ts';
import { jsonOutput, type Answer, type Run } from '../command.ts';
import { familyFlag, OWN_PROTOCOL } from './model.ts';

const linkJson = t.intersection([
  t.type({
    ifname: t.string,
    mtu: t.number,
    group: t.string,
    flags: t.array(t.string),
    addr_info: t.array(t.partial({ local: t.string, prefixlen: t.number, scope: t.string })),
  }),
  t.partial({
    master: t.string,
    address: t.string,
    linkinfo: t.partial({
      info_kind: t.string,
      info_data: t.UnknownRecord,
      info_slave_kind: t.string,
      info_slave_data: t.UnknownRecord,
    }),
  }),
]);

export interface ObservedLink {
  readonly name: string;
  /** `vrf`, `bridge`, `veth` and so on; absent for hardware. */
  readonly kind: string | undefined;
  /** The settings of that kind, under the names that `ip -j -d` gives them. */
  readonly settings: Readonly<Record<string, unknown>>;
  readonly group: number;
  readonly up: boolean;
  readonly mtu: number;
  readonly mac: string | undefined;
  readonly master: string | undefined;
  readonly masterKind: string | undefined;
  readonly portSettings: Readonly<Record<string, unknown>>;
  /** Global ones only. */
  readonly addresses: readonly ip.InterfaceAddress[];
}

const toLink = (raw: t.TypeOf<typeof linkJson>): ObservedLink => ({
  name: raw.ifname,
  kind: raw.linkinfo?.info_kind,
  settings: raw.linkinfo?.info_data ?? {},
  group: Number(raw.group) || 0,
  up: raw.flags.includes('UP'),
  mtu: raw.mtu,
  mac: raw.address,
  master: raw.master,
  masterKind: raw.linkinfo?.info_slave_kind,
  portSettings: raw.linkinfo?.info_slave_data ?? {},
  addresses: raw.addr_info
    .filter(({ scope }) => scope === 'global')
    .map(({ local, prefixlen }) => ip.parseInterfaceAddress(`${local}/${prefixlen}`))
    .filter(E.isRight)
    .map(({ right }) => right),
});

export const observeLinks = async (run: Run): Answer<ObservedLink[]> =>
  E.map((links: t.TypeOf<typeof linkJson>[]) => links.map(toLink))(
    await jsonOutput(run, ['ip', '-j', '-d', 'address', 'show'], t.array(linkJson)),
  );

// With -N, tables, protocols and types are numbers, whatever names this machine gives them.
const routeJson = t.intersection([
  t.type({ dst: t.string }),
  t.partial({
    type: t.string,
    table: t.string,
    protocol: t.string,
    gateway: t.string,
    dev: t.string,
    metric: t.number,
    flags: t.array(t.string),
  }),
]);
export type ObservedRoute = t.TypeOf<typeof routeJson> & { readonly family: ip.Family };

const ruleJson = t.intersection([
  t.type({ priority: t.number }),
  t.partial({
    table: t.string,
    protocol: t.string,
    src: t.string,
    srclen: t.number,
    dst: t.string,
    dstlen: t.number,
    fwmark: t.string,
    iif: t.string,
  }),
]);
export type ObservedRule = t.TypeOf<typeof ruleJson> & { readonly family: ip.Family };

function inBothFamilies<A extends object>(
  run: Run,
  args: readonly string[],
  codec: t.Type<A>,
): TE.TaskEither<string, (A & { family: ip.Family })[]> {
  const inFamily = (family: ip.Family): TE.TaskEither<string, (A & { family: ip.Family })[]> =>
    pipe(
      () => jsonOutput(run, ['ip', '-j', '-N', '-d', familyFlag(family), ...args], t.array(codec)),
      TE.map((items) => items.map((item) => ({ ...item, family }))),
    );
  return TE.map((lists: readonly (A & { family: ip.Family })[][]) => lists.flat())(
    TE.traverseSeqArray(inFamily)(ip.FAMILIES),
  );
}

/** `selector` is what follows `ip route show`. */
export const observeRoutes = (run: Run, selector: readonly string[]): Answer<ObservedRoute[]> =>
  inBothFamilies(run, ['route', 'show', ...selector], routeJson)();

export const observeOwnRoutes = (run: Run): Answer<ObservedRoute[]> =>
  observeRoutes(run, ['table', 'all', 'protocol', String(OWN_PROTOCOL)]);

export const observeRules = (run: Run): Answer<ObservedRule[]> => inBothFamilies(run, ['rule', 'show'], ruleJson)();

/** The destination as a CIDR: `ip` prints `default`, and leaves the length off a host route. */
export function destinationOf({ dst, family }: ObservedRoute): string {
  if (dst === 'default') return family === 'IPv4' ? '0.0.0.0/0' : '::/0';
  return dst.includes('/') ? dst : `${dst}/${ip.BITS[family]}`;
}
