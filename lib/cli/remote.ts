import { readFile } from 'node:fs/promises';
import type { ApiErrorBody } from '@/lib/model/api';
import type { ClusterList, ClusterSummary } from '@/lib/model/cluster';
import { InputError, messageOf } from '@/lib/model/input-error';
import { clusterPath } from '@/lib/model/paths';
import { decodeText } from '@/lib/model/text';
import { safeText } from './terminal/safe-text';

export type RemoteFlags = { server: string; cluster?: string; tokenFile?: string; timeout: number };
type Query = Record<string, string | undefined>;

/** The server gave no answer, so nothing is known. */
export class ServerUnseen extends Error {}
export const COULD_NOT_SEE = 3;
/** The server does not have what was asked for, or no longer has it. */
export class Absent extends InputError {}

export const warn = (text: string) => void process.stderr.write(`${safeText(text)}\n`);

export function reportUnseenServer(error: unknown) {
  if (!(error instanceof ServerUnseen)) throw error;
  warn(`portlight: ${error.message}`);
  process.exitCode = COULD_NOT_SEE;
}

async function readToken(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => {
    throw new InputError(`Cannot read --token-file: ${messageOf(error)}`);
  });
  const token = decodeText(bytes).trim();
  if (!/^[!-~]+$/.test(token)) throw new InputError(`${path} must hold one token and nothing else.`);
  return token;
}

/** One cluster of a running Portlight server. */
export class Remote {
  cluster!: ClusterSummary;

  private constructor(
    private readonly flags: RemoteFlags,
    private readonly token: string | undefined,
  ) {}

  private static async signIn(flags: RemoteFlags) {
    return new Remote(flags, flags.tokenFile && (await readToken(flags.tokenFile)));
  }

  static async clusters(flags: RemoteFlags): Promise<ClusterSummary[]> {
    return (await (await Remote.signIn(flags)).read<ClusterList>('/clusters')).clusters;
  }

  static async open(flags: RemoteFlags): Promise<Remote> {
    const remote = await Remote.signIn(flags);
    remote.cluster = flags.cluster
      ? await remote.read<ClusterSummary>(clusterPath(flags.cluster))
      : await remote.onlyCluster();
    return remote;
  }

  /** The demo's faults must not fail a real fleet's check, so it counts only where it is alone. */
  static async openAll(flags: RemoteFlags): Promise<Remote[]> {
    const server = await Remote.signIn(flags);
    const { clusters } = await server.read<ClusterList>('/clusters');
    if (clusters.length === 0) throw new ServerUnseen('The server shows no cluster.');
    return clusters
      .filter(({ source }) => source !== 'demo' || clusters.length === 1)
      .map((cluster) => Object.assign(new Remote(flags, server.token), { cluster }));
  }

  json<T>(route: string, query: Query = {}, body?: unknown): Promise<T> {
    return this.read<T>(clusterPath(this.cluster.name) + route, query, body);
  }

  text(route: string, query: Query): Promise<string> {
    return this.request(clusterPath(this.cluster.name) + route, query);
  }

  async delete(route: string) {
    await this.request(clusterPath(this.cluster.name) + route, {}, undefined, 'DELETE');
  }

  /** The address of one of the cluster's screens. */
  link(route: string, query: Query): string {
    return this.url(clusterPath(this.cluster.name) + route, query).href;
  }

  private url(path: string, query: Query): URL {
    // The server's address may have been copied from a screen.
    const base = new URL(this.flags.server).pathname.replace(
      /\/(api\/v1|clusters|incidents|import|help)(\/.*)?$|\/+$/,
      '',
    );
    const url = new URL(base + path, this.flags.server);
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, value);
    return url;
  }

  private async onlyCluster(): Promise<ClusterSummary> {
    const { clusters } = await this.read<ClusterList>('/clusters');
    const [only, ...others] = clusters.filter(({ source }) => source !== 'demo');
    if (only && others.length === 0) return only;
    throw new InputError(`Choose a cluster with --cluster: ${clusters.map(({ name }) => name).join(', ')}.`);
  }

  private async read<T>(path: string, query: Query = {}, body?: unknown): Promise<T> {
    return JSON.parse(await this.request(path, query, body)) as T;
  }

  private async request(path: string, query: Query, body?: unknown, method = body ? 'POST' : 'GET'): Promise<string> {
    const url = this.url(`/api/v1${path}`, query);
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, {
        method,
        body: body ? JSON.stringify(body) : undefined,
        headers: { 'content-type': 'application/json', ...(this.token && { authorization: `Bearer ${this.token}` }) },
        redirect: 'manual',
        signal: AbortSignal.timeout(this.flags.timeout),
      });
      text = await response.text();
    } catch (error) {
      throw new ServerUnseen(
        `Cannot reach ${url.origin}: ${messageOf((error as Error).cause ?? error) || 'connection refused'}.`,
      );
    }

    const type = response.headers.get('content-type') ?? '';
    if (response.ok && (/json|csv/.test(type) || (method === 'DELETE' && response.status === 204))) return text;
    const refusal = type.includes('json') ? (JSON.parse(text) as Partial<ApiErrorBody>).error?.message : undefined;
    if (refusal && [404, 410].includes(response.status)) throw new Absent(refusal);
    if (refusal && [400, 413].includes(response.status)) throw new InputError(refusal);
    const hint = response.status === 401 && !this.token ? ' Pass one with --token-file.' : '';
    throw new ServerUnseen(
      `${url.origin} answered ${response.status}: ${refusal ?? 'this is not a reply from Portlight.'}${hint}`,
    );
  }
}
