import { join } from 'node:path';
import { retryWhilePortTaken } from './ports';
import { startProgram, type Program } from './program';
import { PORTLIGHT } from './root';
import { started } from './started';
import { scratchFolder } from './tether';

export type ServerOptions = {
  /** Without one, it shows this machine and the demo. */
  kubeconfig?: string;
  /** They follow the lab's own flags, and so override them. */
  flags?: string[];
  env?: Record<string, string>;
};

/** Gives the origin of a running `portlight serve`. */
export async function untilListening(program: Program): Promise<string> {
  const [line] = await program.untilOutput(/^.*"msg":"listening".*\n/m);
  return new URL(JSON.parse(line).url).origin;
}

/** The built `portlight serve`, with an empty home folder and none of the user's settings. */
export class PortlightServer {
  url = '';
  program!: Program;
  private readonly home = scratchFolder('serve');
  readonly dataDir = join(this.home.path, 'data');

  constructor(private readonly options: ServerOptions) {}

  /** Kills it if it runs, and starts it on the same port with the same data. Resolves when it is ready. */
  async restart(flags = this.options.flags ?? []) {
    await this.kill();
    const { kubeconfig, env } = this.options;
    const command = [
      ...[PORTLIGHT, 'serve', '--port', this.url ? new URL(this.url).port : '0', '--data-dir', this.dataDir],
      ...(kubeconfig ? ['--kubeconfig', kubeconfig] : []),
      ...['--grace', '1s', '--silent-after', '10s'],
      ...flags,
    ];
    await retryWhilePortTaken(async () => {
      this.program = startProgram(process.execPath, command, {
        cwd: this.home.path,
        env: { NODE_ENV: 'production', PATH: process.env.PATH, HOME: this.home.path, ...env },
      });
      this.url = await untilListening(this.program);
    });
    await this.program.until('/readyz', async () => (await fetch(`${this.url}/readyz`)).ok);
  }

  /** GETs a path under /api/v1. Rejects unless the answer is a success. */
  async api<T = unknown>(path: string): Promise<T> {
    const response = await fetch(`${this.url}/api/v1${path}`);
    if (!response.ok) throw new Error(`GET ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    return this.program?.kill(signal);
  }

  async stop() {
    await this.kill();
    await this.home.remove();
  }
}

export function startServer(options: ServerOptions = {}): Promise<PortlightServer> {
  return started(new PortlightServer(options), (server) => server.restart());
}
