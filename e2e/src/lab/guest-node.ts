// A node with a kernel of its own: QEMU boots Debian's on this machine's files, and runs there what the other nodes run.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { qemu, virtfs, type GuestFolders } from '../guest/boot.ts';
import { launch, prepareGuest } from '../guest/launch.ts';
import type { GuestProcess, Session } from '../guest/session.ts';
import { timed } from '../system/progress.ts';
import { attempt, lastLines, run, type Command } from '../system/run.ts';
import { waitUntil } from '../system/wait.ts';
import { makeGuestDisk } from './guest-disk.ts';
import { agentImages, awaitAgents, DATAPATH_PROGRAMS, FOR_KUBE_OVN, KUBE_OVN_PROCESSOR } from './guest-kube-ovn.ts';
import { inside, routeToPods } from './network.ts';
import { install, offerScratchSpace, pauseImage, prepareNode } from './node.ts';
import { nodeDirOf, onNode, type Lab } from './state.ts';
import { bridges, guestNode, hubPort, labNodes, type LabNode, type LabOptions } from './topology.ts';

export interface GuestNode extends LabNode {
  /** Chooses this node. Pods without it go elsewhere, except those of DaemonSets. */
  readonly selector: Readonly<Record<string, string>>;
  /** Runs a shell script as root on the node, and returns its output. */
  sh(script: string): Promise<string>;
  /** Starts one that goes on running. */
  start(script: string): GuestProcess;
  /** Lets this program go first, and then the rest of its containers. Emulated timers are otherwise seconds late. */
  favour(program: string): Promise<unknown>;
  /** Takes the node and its pods out of the cluster. */
  stop(): Promise<void>;
}

const { name } = guestNode;
const CGROUPS = '/sys/fs/cgroup';
const PATIENCE = { timeoutMs: 600_000 };
const FAVOUR = `
  pids=$(pgrep --exact "$1")
  for pid in $pids; do
    chrt --all-tasks --rr --pid 1 $pid
    IFS=: read -r _ _ group </proc/$pid/cgroup
    [ "$group" = / ] || echo 1000 >"${CGROUPS}$group/cpu.weight"
  done`;

const cables = Object.keys(bridges).flatMap((nic, index) => [
  ['-netdev', `tap,id=${nic},ifname=${hubPort(name, nic)},script=no,downscript=no`],
  ['-device', `virtio-net-pci,netdev=${nic},romfile=,mac=02:00:00:00:04:0${index}`],
]);

const bootCommand = async ({ dir }: Lab, folders: GuestFolders, images: readonly string[]): Promise<Command> => {
  const disk = await makeGuestDisk(dir, folders.scratch, [pauseImage, ...images]);
  return [
    ...qemu(folders, { root: '/', path: `${process.env.PATH}:/usr/sbin` }),
    ...virtfs('modules', join(folders.image, 'guest/modules'), 'readonly=on'),
    ...virtfs('lab', dir),
    '-drive',
    `file=${disk},format=raw,if=virtio,cache=unsafe`,
    ...cables.flat(),
  ];
};

const outputOf = async (session: Session, command: Command, input?: string): Promise<string> => {
  const { code, stdout, stderr } = await session.spawn(command, { input }).ended;
  if (code === 0) return stdout;
  throw new Error(
    `Exit code ${code} on the node ${name} from: ${command.join(' ')}\n${lastLines(stdout + stderr, 25)}`,
  );
};

/** The hub, and every other node. */
const neighbours = (lab: Lab, command: Command): Command[] => [
  command,
  ...labNodes.map((node) => onNode(lab, node.name, command)),
];

/** Also clears away what a run that was killed has left. */
const leave = async (lab: Lab): Promise<void> => {
  await run(['kubectl', 'delete', 'node', name, '--ignore-not-found']);
  const itsPods = ['--all-namespaces', `--field-selector=spec.nodeName=${name}`];
  await run(['kubectl', 'delete', 'pods', ...itsPods, '--force', '--wait=false']);
  for (const command of neighbours(lab, ['ip', 'route', 'delete', guestNode.podSubnet])) await attempt(command);
  rmSync(nodeDirOf(lab.dir, name), { recursive: true, force: true });
};

/** Gives the PID, in the guest, of the process that has the node's mounts. */
const enrol = async (lab: Lab, session: Session, options: LabOptions): Promise<number> => {
  await leave(lab);
  const plugs = Object.entries(bridges).map(([nic, bridge]) => `link set ${hubPort(name, nic)} master ${bridge} up`);
  await run(['ip', '-batch', '-'], { input: plugs.join('\n') });
  const routes = options.cni ? neighbours(lab, ['ip', ...routeToPods(guestNode).split(' ')]) : [];
  for (const command of routes) await run(command);

  const home = prepareNode(lab.dir, guestNode, [{ mountPoint: CGROUPS, group: CGROUPS }], options);
  await outputOf(session, ['/shared/guest-node.sh', lab.dir, home, ...Object.keys(bridges)]);
  await outputOf(session, ['ip', '-batch', '-'], inside(guestNode, options).join('\n'));
  if (!options.cni) await outputOf(session, ['sh', '-ec', FOR_KUBE_OVN]);
  const script = [join(home, 'node.sh'), name, guestNode.address, join(lab.dir, 'logs')];
  const node = session.spawn(['unshare', '--mount', ...script]);
  const isUp = ['kubectl', 'wait', `--for=condition=Ready=${options.cni}`, '--timeout=10s', `node/${name}`];
  await waitUntil(`${name} has joined`, async () => node.code !== undefined || run(isUp), PATIENCE);
  if (node.code !== undefined) throw new Error(`The node ${name} has ended.\n${lastLines(node.stderr, 25)}`);

  await run(['kubectl', 'taint', 'node', name, 'lab.keelson.local/emulated:PreferNoSchedule']);
  await offerScratchSpace([`node/${name}`]);
  return node.pid();
};

/** Call it in the hub's network, where suites run: its NICs are taps there, on the bridges that the other nodes are on. */
export const startGuestNode = async (lab: Lab, images: readonly string[], options: LabOptions): Promise<GuestNode> => {
  const { image } = await prepareGuest('guest-node');
  const needed = [...images, ...(options.cni ? [] : await agentImages())];
  const guest = await timed('Booting the guest node', () =>
    launch('qemu', image, async (folders) => [
      ...(await bootCommand(lab, folders, needed)),
      ...(options.cni ? [] : KUBE_OVN_PROCESSOR),
    ]),
  );
  const stop = (): Promise<void> => guest.stop(() => leave(lab));
  try {
    install('guest-node.sh', join(guest.folders.shared, 'guest-node.sh'));
    const pid = await timed('Joining it to the cluster', () => enrol(lab, guest.session, options));
    if (!options.cni) await timed("Starting the CNI's agents there", awaitAgents);
    const shell = (script: string): Command => ['nsenter', '--mount', `--target=${pid}`, 'bash', '-ec', script];
    const favour = (program: string): Promise<string> => outputOf(guest.session, ['sh', '-ec', FAVOUR, 'sh', program]);
    if (!options.cni) await favour(DATAPATH_PROGRAMS);
    return {
      ...guestNode,
      favour,
      selector: { 'kubernetes.io/hostname': name },
      sh: (script) => outputOf(guest.session, shell(script)),
      start: (script) => guest.session.spawn(shell(script)),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
};
