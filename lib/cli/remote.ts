import { readFile } from 'node:fs/promises';
import type { ApiErrorBody } from '@/lib/model/api';
import type { ClusterList, ClusterSummary } from '@/lib/model/cluster';
import { InputError, messageOf } from '@/lib/model/input-error';
import { clusterPath } from '@/lib/model/paths';
import { decodeText } from '@/lib/model/text';

export type RemoteFlags = { server: string; cluster?: string; tokenFile?: string; timeout: number };
type Query = Record<string, string | undefined>;

/** The server gave no answer, so nothing is known. */
export class ServerUnseen extends Error {}
export const COULD_NOT_SEE = 3;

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

  static async open(flags: RemoteFlags): Promise<Remote> {
    const remote = new Remote(flags, flags.tokenFile && (await readToken(flags.tokenFile)));
    remote.cluster = flags.cluster
      ? await remote.read<ClusterSummary>(clusterPath(flags.cluster))
      : await remote.onlyCluster();
    return remote;
  }

  json<T>(route: string, query: Query = {}, body?: unknown): Promise<T> {
    return this.read<T>(clusterPath(this.cluster.name) + route, query, body);
  }

  text(route: string, query: Query): Promise<string> {
    return this.request(clusterPath(this.cluster.name) + route, query);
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

  private async request(path: string, query: Query, body?: unknown): Promise<string> {
    const url = new URL(`/api/v1${path}`, this.flags.server);
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, value);
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, {
        method: body ? 'POST' : 'GET',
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
    if (response.ok && /json|csv/.test(type)) return text;
    const refusal = type.includes('json') ? (JSON.parse(text) as Partial<ApiErrorBody>).error?.message : undefined;
    if (refusal && [400, 404, 410, 413].includes(response.status)) throw new InputError(refusal);
    const hint = response.status === 401 && !this.token ? ' Pass one with --token-file.' : '';
    throw new ServerUnseen(
      `${url.origin} answered ${response.status}: ${refusal ?? 'this is not a reply from Portlight.'}${hint}`,
    );
  }
}
