import { s, type TypeOf } from '@keelson/api';
import * as ip from '@keelson/ip';
import { destinationOf, observeLinks, observeRoutes, output } from '@keelson/router';
import type { Answer, InterfaceName, ObservedLink, ObservedRoute, Run } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { NodeFacts } from '../plan/facts.ts';
import { ROUTER_NAMESPACE } from '../plan/names.ts';
import type { JsonFile } from './memory.ts';

/** Marks a device that was taken from the host. */
const UPLINK_GROUP = 4242;
/** `boot`, `static` and `dhcp`: routes that someone configured, and that no kernel or daemon will bring back. */
const CONFIGURED_ROUTES = ['3', '4', '16'];

export interface Namespaces {
  readonly host: Run;
  readonly router: Run;
}

/** A move strips a device. This is what to give back to it, as `ip` arguments, on record until that is done. */
const luggage = s.object({
  device: s.string(),
  addresses: s.array(s.string()),
  routes: s.array(s.array(s.string())),
});
type Luggage = TypeOf<typeof luggage>;

function routeArgs(route: ObservedRoute): string[] {
  const via = route.gateway === undefined ? [] : ['via', route.gateway];
  const onlink = route.flags?.includes('onlink') ? ['onlink'] : [];
  return [destinationOf(route), ...via, 'metric', String(route.metric ?? 0), ...onlink];
}

function pack(run: Run, { name, addresses }: ObservedLink): TE.TaskEither<string, Luggage> {
  return pipe(
    () => observeRoutes(run, ['dev', name]),
    TE.map((routes) => routes.filter(({ protocol = '' }) => CONFIGURED_ROUTES.includes(protocol))),
    TE.map((routes) => routes.toSorted((a, b) => Number('gateway' in a) - Number('gateway' in b))),
    TE.map((routes) => ({ device: name, addresses: addresses.map(String), routes: routes.map(routeArgs) })),
  );
}

async function unpack(run: Run, { device, addresses, routes }: Luggage): Answer<unknown> {
  const commands = [
    ['ip', 'link', 'set', 'dev', device, 'up'],
    ...addresses.map((address) => [
      'ip',
      'address',
      'replace',
      address,
      'dev',
      device,
      ...(address.includes(':') ? ['nodad'] : []),
    ]),
  ];
  const restored = await TE.traverseSeqArray((command: string[]) => () => output(run, command))(commands)();
  // `append` displaces no route that the namespace has. It fails only for one that is back already, or no longer fits.
  for (const route of routes) await run(['ip', 'route', 'append', ...route, 'dev', device]);
  return restored;
}

function objectionTo(name: string, link: ObservedLink | undefined, node: NodeFacts): string | undefined {
  if (!link) return `this node has no device ${name}; correct the name, or narrow spec.nodeSelector`;
  if (link.master !== undefined) return `${name} is a member of ${link.master}; name that instead, or free it first`;
  const lifeline = link.addresses.find(({ address }) => node.addresses.some((own) => ip.equals(own, address)));
  return (
    lifeline &&
    `${name} holds the node's own address ${lifeline.toString()}, so taking it would cut the node off; use another device`
  );
}

/** Moves the underlay's devices between the host and the router, with their addresses and routes. */
export class Uplinks {
  readonly #namespaces: Namespaces;
  readonly #journal: JsonFile;

  constructor(namespaces: Namespaces, journal: JsonFile) {
    this.#namespaces = namespaces;
    this.#journal = journal;
  }

  /** Moves none unless all can be had. */
  async take(
    wanted: readonly InterfaceName[],
    node: NodeFacts,
    links: Record<keyof Namespaces, readonly ObservedLink[]>,
  ): Answer<unknown> {
    const needed = wanted.filter((name) => !links.router.some((link) => link.name === name));
    const onHost = new Map(links.host.map((link) => [link.name, link]));
    const [objection] = needed.flatMap((name) => objectionTo(name, onHost.get(name), node) ?? []);
    if (objection !== undefined) return E.left(`spec.interfaces: ${objection}`);
    const moves = needed.flatMap((name) => onHost.get(name) ?? []);
    return this.#moveAll(moves, 'host', ['group', String(UPLINK_GROUP), 'netns', ROUTER_NAMESPACE]);
  }

  giveBackAllBut(wanted: readonly string[], inRouter: readonly ObservedLink[]): Answer<unknown> {
    const moves = inRouter.filter(({ name, group }) => group === UPLINK_GROUP && !wanted.includes(name));
    // This process is in the host's network.
    return this.#moveAll(moves, 'router', ['group', '0', 'netns', String(process.pid)]);
  }

  /** Completes the last move, even one that a crash cut short, on whichever side the device is. */
  async settle(): Answer<unknown> {
    const pending = luggage.decode(await this.#journal.read());
    if (E.isLeft(pending)) return E.right(undefined);
    for (const run of [this.#namespaces.router, this.#namespaces.host]) {
      const links = await observeLinks(run);
      if (E.isLeft(links)) return links;
      if (!links.right.some(({ name }) => name === pending.right.device)) continue;
      const unpacked = await unpack(run, pending.right);
      if (E.isLeft(unpacked)) return unpacked;
      break;
    }
    return E.right(await this.#journal.write(null));
  }

  #moveAll(links: readonly ObservedLink[], from: keyof Namespaces, destination: readonly string[]): Answer<unknown> {
    const run = this.#namespaces[from];
    const move = (link: ObservedLink): TE.TaskEither<string, unknown> =>
      pipe(
        pack(run, link),
        TE.tapTask((packed) => () => this.#journal.write(packed)),
        TE.tap(() => () => output(run, ['ip', 'link', 'set', 'dev', link.name, ...destination])),
        TE.tap(() => () => this.settle()),
      );
    return TE.traverseSeqArray(move)(links)();
  }
}
