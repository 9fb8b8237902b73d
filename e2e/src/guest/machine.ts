import { lastLines, type Command, type Outcome } from '../system/run.ts';
import { waitUntil } from '../system/wait.ts';
import type { GuestProcess, Session, SpawnOptions } from './session.ts';

const PREPARE = `
  for folder in /run /etc/frr /var/lib/frr; do mount -t tmpfs tmpfs $folder; done
  mount -t sysfs sysfs /sys
  hostname "$1"
  ip link set lo up
  echo ready
  exec sleep infinity`;

/** A node, a pod or a switch in the guest. It has its own network, host name, /run and /etc/frr. */
export class Machine {
  readonly name: string;
  /** A process that holds its namespaces: `ip link set X netns <pid>` moves a link here. */
  readonly pid: number;
  readonly #session: Session;

  private constructor(session: Session, name: string, pid: number) {
    this.#session = session;
    this.name = name;
    this.pid = pid;
  }

  static async create(session: Session, name: string): Promise<Machine> {
    const holder = session.spawn(['unshare', '--net', '--mount', '--uts', 'sh', '-ec', PREPARE, 'sh', name]);
    await waitUntil(`machine ${name} exists`, () => holder.stdout.includes('ready') || holder.code !== undefined);
    if (holder.code !== undefined) throw new Error(`Could not make machine ${name}: ${holder.stderr}`);
    return new Machine(session, name, await holder.pid());
  }

  /** Starts a program and leaves it running. */
  start(command: Command, options?: SpawnOptions): GuestProcess {
    return this.#session.spawn(
      ['nsenter', '--net', '--mount', '--uts', '--target', String(this.pid), ...command],
      options,
    );
  }

  /** Runs a program to its end. It fits `Run` of @keelson/router, so `bgpNeighbors(machine.run)` works from a test. */
  readonly run = (command: Command, options?: SpawnOptions): Promise<Outcome> => this.start(command, options).ended;

  /** Runs a bash script and returns its output, or throws at its first failing command. */
  async sh(script: string, options?: SpawnOptions): Promise<string> {
    const { code, stdout, stderr } = await this.run(['bash', '-eo', 'pipefail', '-c', script], options);
    if (code === 0) return stdout;
    throw new Error(`Exit code ${code} on ${this.name} from: ${script}\n${lastLines(stdout + stderr, 25)}`);
  }

  /** Whether one echo is answered. `options` are ping's, such as `-I red`. */
  async pings(address: string, ...options: string[]): Promise<boolean> {
    return (await this.run(['ping', '-n', '-c', '1', '-W', '2', ...options, address])).code === 0;
  }

  /** Joins two machines with a veth pair, and brings both ends up. */
  async connect(device: string, other: Machine, otherDevice: string): Promise<void> {
    await this.sh(`ip link add name ${device} up type veth peer name ${otherDevice} netns ${other.pid}`);
    await other.sh(`ip link set dev ${otherDevice} up`);
  }

  /** Starts FRR as the router image does, and waits until it holds `config`. */
  async startFrr(config?: string, command: Command = ['start-frr']): Promise<GuestProcess> {
    if (config !== undefined) await this.sh('cat >/etc/frr/frr.conf', { input: config });
    const frr = this.start(command);
    const hasStarted = async (): Promise<boolean> => (await this.run(['test', '-e', '/run/frr/started'])).code === 0;
    await waitUntil(`FRR runs on ${this.name}`, () => frr.code !== undefined || hasStarted());
    if (frr.code !== undefined)
      throw new Error(`FRR ended on ${this.name}:\n${lastLines(frr.stdout + frr.stderr, 25)}`);
    return frr;
  }

  /**
   * Makes the test's own 127.0.0.1:`port` answer at the same address here, so a kubeconfig works unchanged.
   * This is the guest's only way out. Stopping the result cuts it, with its open connections.
   */
  async forward(port: number): Promise<GuestProcess> {
    const listener = this.#session.listen(this.pid, port);
    await listener.pid();
    return listener;
  }
}
