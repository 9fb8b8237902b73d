import type { Socket } from 'node:net';
import type { Traffic } from './protocol.ts';

/** One side's ends of the TCP connections that cross the channel. */
export class Connections {
  readonly #sockets = new Map<number, Socket>();
  readonly #send: (traffic: Traffic) => void;

  constructor(send: (traffic: Traffic) => void) {
    this.#send = send;
  }

  add(connection: number, socket: Socket): void {
    this.#sockets.set(connection, socket);
    socket.on('data', (bytes) => this.#send({ type: 'data', connection, bytes: bytes.toString('base64') }));
    socket.on('error', () => undefined);
    socket.on('close', () => {
      this.#sockets.delete(connection);
      this.#send({ type: 'close', connection });
    });
  }

  deliver(traffic: Traffic): void {
    const socket = this.#sockets.get(traffic.connection);
    if (traffic.type === 'data') socket?.write(Buffer.from(traffic.bytes, 'base64'));
    else socket?.destroySoon();
  }

  closeAll(): void {
    for (const socket of this.#sockets.values()) socket.destroy();
  }
}
