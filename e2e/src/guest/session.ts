import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { connect } from 'node:net';
import type { Command, Outcome } from '../system/run.ts';
import { Connections } from './connections.ts';
import { openChannel, type FromGuest, type ToGuest } from './protocol.ts';

export interface SpawnOptions {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
}

/** A program in the guest. */
export class GuestProcess {
  stdout = '';
  stderr = '';
  /** Undefined while it runs. */
  code: number | undefined;
  readonly #started = Promise.withResolvers<number | undefined>();
  readonly #ended = Promise.withResolvers<Outcome>();
  readonly #kill: (signal: NodeJS.Signals) => void;

  constructor(kill: (signal: NodeJS.Signals) => void) {
    this.#kill = kill;
  }

  get ended(): Promise<Outcome> {
    return this.#ended.promise;
  }

  async pid(): Promise<number> {
    const pid = await this.#started.promise;
    if (pid === undefined) throw new Error(`A program did not start in the guest: ${this.stderr}`);
    return pid;
  }

  /** Signals it, and waits until it has ended. */
  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Outcome> {
    this.#kill(signal);
    return this.ended;
  }

  receive(message: Extract<FromGuest, { id: number }>): void {
    if (message.type === 'started') return this.#started.resolve(message.pid);
    if (message.type === 'output') return void (this[message.stream] += message.text);
    this.code = message.code;
    this.#started.resolve(undefined);
    this.#ended.resolve({ code: message.code, stdout: this.stdout, stderr: this.stderr });
  }
}

/** The test's end of the channel to the guest's daemon. */
export class Session {
  readonly #ready = Promise.withResolvers<boolean>();
  readonly #processes = new Map<number, GuestProcess>();
  readonly #send: (message: ToGuest) => void;
  readonly #connections: Connections;
  #lastId = 0;
  #isOver = false;

  constructor(guest: ChildProcessWithoutNullStreams) {
    this.#send = openChannel<FromGuest, ToGuest>(guest.stdout, guest.stdin, (message) => this.#receive(message));
    this.#connections = new Connections(this.#send);
    guest.on('close', () => {
      this.#isOver = true;
      this.#ready.resolve(false);
      this.#connections.closeAll();
      for (const id of this.#processes.keys()) this.#abandon(id);
    });
  }

  /** False when the guest ended before its daemon spoke. */
  get ready(): Promise<boolean> {
    return this.#ready.promise;
  }

  spawn(command: Command, { input, env }: SpawnOptions = {}): GuestProcess {
    return this.#begin((id) => ({ type: 'spawn', id, command, input, env }));
  }

  listen(pid: number, port: number): GuestProcess {
    return this.#begin((id) => ({ type: 'listen', id, pid, port }));
  }

  #begin(request: (id: number) => ToGuest): GuestProcess {
    const id = ++this.#lastId;
    const process = new GuestProcess((signal) => this.#send({ type: 'kill', id, signal }));
    this.#processes.set(id, process);
    if (this.#isOver) this.#abandon(id);
    else this.#send(request(id));
    return process;
  }

  #abandon(id: number): void {
    this.#receive({ type: 'output', id, stream: 'stderr', text: '\nThe guest has stopped.' });
    this.#receive({ type: 'exit', id, code: 128 });
  }

  #receive(message: FromGuest): void {
    switch (message.type) {
      case 'ready':
        return this.#ready.resolve(true);
      case 'accepted':
        return this.#connections.add(message.connection, connect(message.port, '127.0.0.1'));
      case 'data':
      case 'close':
        return this.#connections.deliver(message);
      default:
        this.#processes.get(message.id)?.receive(message);
        if (message.type === 'exit') this.#processes.delete(message.id);
    }
  }
}
