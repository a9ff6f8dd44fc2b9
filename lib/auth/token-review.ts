import { createHash } from 'node:crypto';
import type { V1SubjectAccessReview, V1TokenReview, V1UserInfo } from '@kubernetes/client-node';
import { LRUCache } from 'lru-cache';
import type { KubeClient } from '@/lib/kube/client';
import { messageOf } from '@/lib/model/input-error';
import { API_GROUP } from '@/lib/model/kubernetes-names';
import { Refusal } from '@/lib/model/refusal';

export type KubeUser = V1UserInfo & { username: string };

/** Portlight shows what the SocketTables hold, so it admits those who could list them anyway. */
const PERMISSION = { group: API_GROUP, resource: 'sockettables', verb: 'list' };
const CACHE = { max: 5000, ttl: 30_000, ignoreFetchAbort: true };

/** Asks the API server who holds a token, and whether they may enter. Answers are kept for 30 seconds. */
export class TokenReviews {
  private readonly users = new LRUCache<string, { user?: KubeUser }, string>({
    ...CACHE,
    fetchMethod: async (_digest, _stale, { context: token }) => {
      const { status } = await this.review<V1TokenReview>('authentication.k8s.io/v1/tokenreviews', { token });
      return { user: status?.authenticated && status.user?.username ? (status.user as KubeUser) : undefined };
    },
  });

  private readonly verdicts = new LRUCache<string, { allowed: boolean }>({
    ...CACHE,
    noDeleteOnFetchRejection: true,
    fetchMethod: async (key) => {
      const { username, ...rest } = JSON.parse(key) as KubeUser;
      const spec = { user: username, ...rest, resourceAttributes: PERMISSION };
      const { status } = await this.review<V1SubjectAccessReview>('authorization.k8s.io/v1/subjectaccessreviews', spec);
      return { allowed: status?.allowed === true };
    },
  });

  constructor(private readonly client: KubeClient) {}

  async admit(token: string): Promise<KubeUser> {
    const { user } = await this.users.forceFetch(createHash('sha256').update(token).digest('hex'), { context: token });
    if (!user) throw new Refusal('unauthenticated', 'The cluster does not accept this token. It may have expired.');
    if (!(await this.verdicts.forceFetch(JSON.stringify(user))).allowed) throw forbidden(user);
    return user;
  }

  /**
   * Holds a session to its user's current rights. It never waits for the API server, and an outage locks nobody out:
   * that is when Portlight is needed.
   */
  recheck(user: KubeUser) {
    const key = JSON.stringify(user);
    const last = this.verdicts.peek(key, { allowStale: true });
    this.verdicts.fetch(key).catch(() => undefined);
    if (last?.allowed === false) throw forbidden(user);
  }

  private async review<T>(path: string, spec: object): Promise<T> {
    try {
      return await this.client.request<T>('POST', `/apis/${path}`, { body: { spec }, timeoutMs: 10_000 });
    } catch (error) {
      throw new Refusal('unavailable', `The cluster could not check the token: ${messageOf(error)}`);
    }
  }
}

const forbidden = ({ username }: KubeUser) =>
  new Refusal(
    'forbidden',
    `${username} may not list sockettables.${API_GROUP}, which is the permission that Portlight asks for.`,
  );
