import { readFileSync } from 'node:fs';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { messageOf } from '@/lib/model/input-error';
import { loadAccess, type Access, type KubeSettings } from './config';
import { CredentialPlugin } from './credential-plugin';
import { KubeError } from './kube-error';
import { readPem } from './kubeconfig-file';
import { createAgent, retire, serverVerification } from './transport';
import { authProviderHeaders, impersonationHeaders } from './user-headers';

/** How long certificate files are used before they are read again. */
const REFRESH_MS = 60_000;

type Options = Omit<RequestOptions, 'headers'> & { headers: OutgoingHttpHeaders; proxy?: URL };

async function readOptions(access: Access): Promise<Options> {
  const { user, proxy } = access;
  const provider = user['auth-provider'];
  return {
    ...serverVerification(access),
    cert: readPem(user['client-certificate'], user['client-certificate-data']),
    key: readPem(user['client-key'], user['client-key-data']),
    auth: user.username && `${user.username}:${user.password}`,
    headers: { ...impersonationHeaders(user), ...(provider && (await authProviderHeaders(provider))) },
    proxy,
  };
}

/** The TLS settings, headers and connection pool for requests, kept current as tokens and certificates rotate. */
export class Credentials {
  readonly server: string;
  private access?: Access;
  private read?: { at: number; options: Promise<Options> };
  private plugin?: CredentialPlugin;
  private pool?: { agent: Promise<Agent>; identity: string };

  constructor(private readonly settings: KubeSettings) {
    this.access = loadAccess(settings);
    this.server = this.access.server;
    // A later `kubectl config use-context` must not hand this server another cluster's credentials.
    this.settings = { ...settings, context: this.access.context, apiServer: this.server };
  }

  get runningPlugin() {
    return this.plugin?.runningCommand;
  }

  async requestOptions(): Promise<Options> {
    try {
      const access = (this.access ??= loadAccess(this.settings));
      if (!this.read || performance.now() - this.read.at > REFRESH_MS) {
        this.read = { at: performance.now(), options: readOptions(access) };
      }
      const options = await this.authenticate(access, await this.read.options);
      return { ...options, agent: await this.agentFor(access, options) };
    } catch (error) {
      this.access = this.read = undefined;
      throw new KubeError(`Cannot load credentials: ${messageOf(error).trim()}`, { code: 'CREDENTIALS' });
    }
  }

  /** After a 401 to a request begun at `sentAt`: the next one reads the kubeconfig again, and runs its plugin. */
  rejected(sentAt: number) {
    this.access = this.read = undefined;
    this.plugin?.rejected(sentAt);
  }

  close() {
    void this.pool?.agent.then((agent) => agent.destroy());
  }

  private async authenticate(access: Access, options: Options): Promise<Options> {
    const { user } = access;
    const tokenFile = user.tokenFile ?? user['token-file'];
    let token = tokenFile ? readFileSync(tokenFile, 'utf8').trim() : user.token;
    // As in kubectl, a credential in the kubeconfig itself takes the plugin's place.
    if (user.exec && !token && !options.auth && !options.cert) {
      this.plugin = CredentialPlugin.for(user.exec, access);
      const status = await this.plugin.credential();
      token = status.token;
      options = { ...options, cert: status.clientCertificateData, key: status.clientKeyData };
    }
    return token ? { ...options, headers: { ...options.headers, Authorization: `Bearer ${token}` } } : options;
  }

  /** Connections are kept until a certificate or the proxy changes. */
  private agentFor(access: Access, { ca, cert, proxy }: Options) {
    const identity = [ca, cert, proxy].join();
    if (this.pool?.identity !== identity) {
      void this.pool?.agent.then(retire);
      this.pool = { identity, agent: createAgent(access) };
    }
    return this.pool.agent;
  }
}
