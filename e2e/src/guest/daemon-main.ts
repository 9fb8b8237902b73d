// Runs inside the guest, with the channel to the test on its standard input and output.
import { spawn } from 'node:child_process';
import type { Server, Socket } from 'node:net';
import { Connections } from './connections.ts';
import { openChannel, type FromGuest, type ToGuest } from './protocol.ts';

const stoppers = new Map<number, (signal: NodeJS.Signals) => void>();
const send = openChannel<ToGuest, FromGuest>(process.stdin, process.stdout, receive);
const connections = new Connections(send);
let lastConnection = 0;

function finish(id: number, code: number): void {
  stoppers.delete(id);
  send({ type: 'exit', id, code });
}

function start({ id, command: [program = '', ...args], input, env }: Extract<ToGuest, { type: 'spawn' }>): void {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  stoppers.set(id, (signal) => child.kill(signal));
  if (child.pid !== undefined) send({ type: 'started', id, pid: child.pid });
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => send({ type: 'output', id, stream, text }));
  }
  child.stdin.on('error', () => undefined).end(input);
  child.on('error', (error) => send({ type: 'output', id, stream: 'stderr', text: error.message }));
  child.on('close', (code) => finish(id, code ?? 128));
}

/** A socket stays in the namespace that it was made in, so a short-lived helper makes it there and hands it over. */
function listen({ id, pid, port }: Extract<ToGuest, { type: 'listen' }>): void {
  const script = `const s = net.createServer().listen(${port}, '127.0.0.1', () => process.send('', s, () => process.exit()))`;
  const helper = spawn('nsenter', ['--net', '--target', String(pid), 'node', '-e', script], {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  helper.on('exit', (code) => code === 0 || finish(id, code ?? 128));
  helper.on('message', (_, handle) => {
    const server = handle as Server;
    const sockets = new Set<Socket>();
    server.on('connection', (socket) => {
      sockets.add(socket.on('close', () => sockets.delete(socket)));
      connections.add(++lastConnection, socket);
      send({ type: 'accepted', connection: lastConnection, port });
    });
    stoppers.set(id, () => {
      server.close(() => finish(id, 0));
      for (const socket of sockets) socket.destroy();
    });
    send({ type: 'started', id, pid });
  });
}

function receive(message: ToGuest): void {
  if (message.type === 'spawn') start(message);
  else if (message.type === 'listen') listen(message);
  else if (message.type === 'kill') stoppers.get(message.id)?.(message.signal);
  else connections.deliver(message);
}

// The guest ends with this process, so it cannot outlive a test that was killed.
process.stdin.on('end', () => process.exit(0));
send({ type: 'ready' });
