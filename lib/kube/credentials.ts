import { readFileSync } from 'node:fs';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { messageOf } from '@/lib/model/input-error';
import { loadAccess, type Access, type KubeSettings } from './config';
import { KubeError } from './kube-error';

/** How long certificates and a plugin's token are used before KubeConfig is asked again. */
const REFRESH_MS = 60_000;

type Applied = { agent: Agent; auth?: string | null; headers?: OutgoingHttpHeaders };

/** What a request needs to reach and convince the API server, kept current as tokens and certificates rotate. */
export class Credentials {
  readonly server: string;
  private access?: Access;
  private applied?: { at: number; options: Promise<Applied> };
  private pool?: { agent: Agent; identity: string };

  constructor(private readonly settings: KubeSettings) {
    this.access = loadAccess(settings);
    this.server = this.access.server;
    // A later `kubectl config use-context` must not hand this server another cluster's credentials.
    this.settings = { ...settings, context: this.access.context, apiServer: this.server };
  }

  async requestOptions(): Promise<Applied> {
    try {
      const access = (this.access ??= loadAccess(this.settings));
      if (!this.applied || performance.now() - this.applied.at > REFRESH_MS) {
        this.applied = { at: performance.now(), options: this.apply(access) };
      }
      const options = await this.applied.options;
      if (!access.tokenFile) return options;
      const token = readFileSync(access.tokenFile, 'utf8').trim();
      return { ...options, headers: { ...options.headers, Authorization: `Bearer ${token}` } };
    } catch (error) {
      this.forget();
      throw new KubeError(`Cannot load credentials: ${messageOf(error).trim()}`, { code: 'CREDENTIALS' });
    }
  }

  /** The next request reads the kubeconfig again, and runs its credential plugin. */
  forget() {
    this.access = this.applied = undefined;
  }

  close() {
    this.pool?.agent.destroy();
  }

  private async apply({ config }: Access): Promise<Applied> {
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);
    // KubeConfig makes a new agent each time, without keep-alive. One is kept until the certificates change.
    const identity = [options.ca, options.cert, options.key].join();
    if (this.pool?.identity !== identity) {
      if (this.pool) retire(this.pool.agent);
      this.pool = { identity, agent: Object.assign(options.agent as Agent, { keepAlive: true }) };
    }
    return { agent: this.pool.agent, auth: options.auth, headers: options.headers as OutgoingHttpHeaders };
  }
}

/** Closes idle connections now, and the others when their requests end. */
function retire(agent: Agent) {
  Object.assign(agent, { keepAlive: false });
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}
