import { once } from 'node:events';
import type { Server } from 'node:net';
import { BRIDGE_ADDRESS } from './control-plane';
import { run, startProgram, type Program } from './program';
import { Relay } from './relay';
import { tool } from './tools';

const API_PORT = 6443;
/** The API server as nodes see it. */
export const NODE_API_SERVER = `https://${BRIDGE_ADDRESS}:${API_PORT}`;

// A socket stays in the namespace where it was made, so this one is the only way between the lab and the host.
const HOLD_NAMESPACE = `
  const server = require('node:net').createServer();
  server.listen(${API_PORT}, '0.0.0.0', () => process.send('listening', server, () => server.close()));
  process.on('disconnect', () => process.exit());
`;

/** The network between a lab's nodes. It lives in a namespace of its own, so the host's is never changed. */
export class Bridge {
  private plugged = 0;

  private constructor(
    private readonly holder: Program,
    /** Carries the nodes' connections to the API server. */
    readonly uplink: Relay,
  ) {}

  static async start(apiServerPort: number): Promise<Bridge> {
    const holder = startProgram(tool('unshare'), ['--net', process.execPath, '-e', HOLD_NAMESPACE], {
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    const ended = holder.exited.then(() => Promise.reject(new Error(`The bridge ended: ${holder.output}`)));
    const [, server] = await Promise.race([once(holder.child, 'message'), ended]);
    const bridge = new Bridge(holder, new Relay(server as Server, apiServerPort));
    // Without an address of its own a bridge takes that of a port, and changes it as nodes come and go.
    await bridge.ip('link add br0 address 02:00:00:00:00:01 up type bridge');
    await bridge.ip(`address add ${BRIDGE_ADDRESS}/16 dev br0`);
    return bridge;
  }

  /** Puts an `eth0` into the network namespace of a process, and gives the address that it should take. */
  async plug(pid: number): Promise<string> {
    const index = this.plugged++;
    await this.ip(`link add node${index} master br0 up type veth peer name eth0 netns ${pid}`);
    return `10.42.${1 + Math.floor(index / 200)}.${10 + (index % 200)}`;
  }

  async stop() {
    await Promise.all([this.uplink.stop(), this.holder.kill()]);
  }

  private ip(command: string) {
    return run(tool('nsenter'), [`--target=${this.holder.child.pid}`, '--net', tool('ip'), ...command.split(' ')]);
  }
}
