import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';

/** Forwards TCP connections to a loopback port, and fails as a network does. */
export class Relay {
  private mode: 'forward' | 'cut' | 'stall' = 'forward';
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly server: Server,
    private readonly targetPort: number,
  ) {
    server.on('connection', (client) => this.accept(client)).unref();
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Drops every connection, and resets new ones. */
  cut() {
    this.mode = 'cut';
    for (const socket of this.sockets) socket.destroy();
  }

  /** Keeps connections open and accepts new ones, but forwards nothing. */
  stall() {
    this.mode = 'stall';
    for (const socket of this.sockets) socket.unpipe().removeAllListeners('gone').resume();
  }

  /** Forwards new connections again. Stalled ones stay dead, as behind a proxy that has lost its state. */
  restore() {
    this.mode = 'forward';
  }

  async stop() {
    this.cut();
    await once(this.server.close(), 'close');
  }

  private track(socket: Socket): Socket {
    this.sockets.add(socket);
    socket.setNoDelay().on('error', () => socket.emit('gone'));
    return socket.on('close', () => this.sockets.delete(socket));
  }

  private accept(client: Socket) {
    this.track(client);
    if (this.mode === 'cut') return void client.resetAndDestroy();
    if (this.mode === 'stall') return void client.resume();
    const upstream = this.track(connect(this.targetPort, '127.0.0.1'));
    client.on('gone', () => upstream.destroy()).pipe(upstream);
    upstream.on('gone', () => client.destroy()).pipe(client);
  }
}

export async function startRelay(targetPort: number): Promise<Relay> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return new Relay(server, targetPort);
}
