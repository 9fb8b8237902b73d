import { existsSync } from 'node:fs';
import { output, type Answer, type KernelFailure, type Run } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { vethOf } from '../plan/names.ts';
import type { Attachment } from '../plan/overlay.ts';

const SOCKET = '/run/openvswitch/db.sock';
/** An external ID on what we made. Its value is the bridge. */
const MARK = 'keelson-node-router';

export interface OvsState {
  readonly bridges: ReadonlySet<string>;
  readonly ourBridges: ReadonlySet<string>;
  /** Each with its bridge. */
  readonly ourPorts: ReadonlyMap<string, string>;
}

const vsctl = (run: Run, args: readonly string[]): Answer<string> =>
  output(run, ['ovs-vsctl', `--db=unix:${SOCKET}`, '--timeout=30', ...args]);

/** The names in a table's CSV, each with the value of our mark. */
export function parseMarks(text: string): Map<string, string | undefined> {
  const mark = new RegExp(`[,\\s"]${MARK}=([\\w.-]+)`);
  const rows = text.split('\n').filter(Boolean);
  return new Map(rows.map((row) => [row.split(',')[0] ?? '', mark.exec(row)?.[1]]));
}

async function marksIn(run: Run, table: string): Answer<Map<string, string | undefined>> {
  const listed = await vsctl(run, [
    '--format=csv',
    '--data=bare',
    '--no-headings',
    '--columns=name,external_ids',
    'list',
    table,
  ]);
  return E.map(parseMarks)(listed);
}

export async function observeOvs(run: Run): Answer<OvsState> {
  if (!existsSync(SOCKET)) return E.left(`Open vSwitch does not run on this node: there is no ${SOCKET}`);
  const bridges = await marksIn(run, 'Bridge');
  if (E.isLeft(bridges)) return bridges;
  const ports = await marksIn(run, 'Port');
  if (E.isLeft(ports)) return ports;
  const marked = (marks: Map<string, string | undefined>): Map<string, string> =>
    new Map([...marks].flatMap(([name, bridge]) => (bridge === undefined ? [] : [[name, bridge]])));
  return E.right({
    bridges: new Set(bridges.right.keys()),
    ourBridges: new Set(marked(bridges.right).keys()),
    ourPorts: marked(ports.right),
  });
}

interface Plug {
  readonly owner: string;
  readonly port: string;
  readonly bridge: string;
  readonly ourBridge: boolean;
}

export function plugsOf(attachments: readonly Attachment[]): Plug[] {
  return attachments.flatMap((attachment) => {
    if (attachment.kind !== 'L2VNI' || attachment.hostBridge?.type !== 'ovs') return [];
    const { resource, vni, hostBridge } = attachment;
    return [
      { owner: resource.metadata.uid, port: vethOf(vni).host, bridge: hostBridge.name, ourBridge: hostBridge.ours },
    ];
  });
}

/** Runs before the host's links converge, since a veth cannot join a Linux bridge while Open vSwitch holds it. */
export async function unplugStale(run: Run, wanted: readonly Plug[], state: OvsState): Promise<KernelFailure[]> {
  const ports = [...state.ourPorts].filter(
    ([port, bridge]) => !wanted.some((plug) => plug.port === port && plug.bridge === bridge),
  );
  const bridges = [...state.ourBridges].filter((bridge) => !wanted.some((plug) => plug.bridge === bridge));
  const args = [
    ...ports.flatMap(([port]) => ['--', '--if-exists', 'del-port', port]),
    ...bridges.flatMap((bridge) => ['--', '--if-exists', 'del-br', bridge]),
  ];
  const removed = args.length > 0 ? await vsctl(run, args) : E.right('');
  return E.isLeft(removed) ? [{ owner: undefined, message: removed.left }] : [];
}

async function plugIn(run: Run, { port, bridge, ourBridge }: Plug, state: OvsState): Answer<unknown> {
  const mark = `external_ids:${MARK}=${bridge}`;
  const makesBridge = ourBridge && !state.ourBridges.has(bridge);
  if (state.ourPorts.get(port) !== bridge) {
    // Without --may-exist, a bridge of that name that is not ours is refused.
    const addBridge = makesBridge ? ['--', 'add-br', bridge, '--', 'set', 'Bridge', bridge, mark] : [];
    const addPort = ['--', '--may-exist', 'add-port', bridge, port, '--', 'set', 'Port', port, mark];
    const added = await vsctl(run, [...addBridge, ...addPort]);
    if (E.isLeft(added)) return added;
  }
  // The database takes a port that the switch then cannot open.
  const number = await vsctl(run, ['get', 'Interface', port, 'ofport']);
  return E.flatMap(number, (text) =>
    Number(text) > 0 ? number : E.left(`Open vSwitch could not open ${port}; see its log`),
  );
}

export async function plugAll(
  run: Run,
  wanted: readonly Plug[],
  state: E.Either<string, OvsState>,
): Promise<KernelFailure[]> {
  const failures: KernelFailure[] = [];
  for (const plug of wanted) {
    const plugged = E.isLeft(state) ? state : await plugIn(run, plug, state.right);
    if (E.isLeft(plugged)) failures.push({ owner: plug.owner, message: `spec.hostmaster: ${plugged.left}` });
  }
  return failures;
}
