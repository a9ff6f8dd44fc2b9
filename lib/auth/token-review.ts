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
/** Encrypted, this stays well inside a cookie, and inside the 4 KiB that nginx allows for all of a reply's headers. */
const SESSION_IDENTITY_BYTES = 1500;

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
    if (!(await this.isAllowed(user))) throw forbidden(user);
    return user;
  }

  /**
   * An admitted user's identity, small enough for a cookie. Hundreds of groups do not fit, so the list is halved, each time
   * keeping a half that still grants the permission. RBAC only ever adds rights, so one of the halves does.
   */
  async sessionIdentity(user: KubeUser): Promise<KubeUser> {
    const { groups = [] } = user;
    if (groups.length < 2 || Buffer.byteLength(JSON.stringify(user)) <= SESSION_IDENTITY_BYTES) return user;
    const middle = groups.length >> 1;
    for (const half of [groups.slice(0, middle), groups.slice(middle)]) {
      if (await this.isAllowed({ ...user, groups: half })) return this.sessionIdentity({ ...user, groups: half });
    }
    return user;
  }

  /**
   * Refuses a session whose user has lost the permission. It uses the last answer and refreshes that in the background,
   * so an outage of the API server locks nobody out.
   */
  recheck(user: KubeUser) {
    const key = JSON.stringify(user);
    const last = this.verdicts.peek(key, { allowStale: true });
    this.verdicts.fetch(key).catch(() => undefined);
    if (last?.allowed === false) throw forbidden(user);
  }

  private async isAllowed(user: KubeUser) {
    return (await this.verdicts.forceFetch(JSON.stringify(user))).allowed;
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
