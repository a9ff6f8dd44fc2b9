import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1SubjectAccessReview, V1TokenReview, V1UserInfo } from '@kubernetes/client-node';
import { LRUCache } from 'lru-cache';
import type { KubeClient } from '@/lib/kube/client';
import { messageOf } from '@/lib/model/input-error';
import { API_GROUP } from '@/lib/model/kubernetes-names';
import { Refusal } from '@/lib/model/refusal';
import type { Role } from '@/lib/model/role';

export type KubeUser = V1UserInfo & { username: string };
export type Admitted = { user: KubeUser; role: Role };

/** Portlight shows what the SocketTables hold, so it admits those who could list them anyway. */
const TO_VIEW = { group: API_GROUP, resource: 'sockettables', verb: 'list' };
/** No such resource exists, so the permission allows nothing in the cluster itself. */
const TO_EDIT = { group: API_GROUP, resource: 'dashboards', verb: 'update' };
const CACHE = { max: 5000, ttl: 30_000, ignoreFetchAbort: true };
/** How long a token outlasts its API server, and how long a request then waits for that server. */
const OUTAGE_MS = 3_600_000;
export const PATIENCE_MS = 2000;
/** Encrypted, this stays well inside a cookie, and inside the 4 KiB that nginx allows for all of a reply's headers. */
const SESSION_IDENTITY_BYTES = 1500;

const digestOf = (token: string) => createHash('sha256').update(token).digest('hex');

/** Asks one API server who holds a token, and which role they have. Answers are kept for 30 seconds. */
export class TokenReviews {
  private readonly users = new LRUCache<string, { user?: KubeUser }, string>({
    ...CACHE,
    fetchMethod: async (_digest, _stale, { context: token }) => {
      const { status } = await this.review<V1TokenReview>('authentication.k8s.io/v1/tokenreviews', { token });
      return { user: status?.authenticated && status.user?.username ? (status.user as KubeUser) : undefined };
    },
  });

  private readonly verdicts = new LRUCache<string, { role?: Role }>({
    ...CACHE,
    noDeleteOnFetchRejection: true,
    fetchMethod: async (key) => {
      const user = JSON.parse(key) as KubeUser;
      if (this.hasViewers && (await this.may(user, TO_EDIT))) return { role: 'editor' };
      if (!(await this.may(user, TO_VIEW))) return {};
      return { role: this.hasViewers ? 'viewer' : 'editor' };
    },
  });

  private readonly lastAdmitted = new LRUCache<string, Admitted>({ max: CACHE.max, ttl: OUTAGE_MS });

  /** Without `hasViewers`, whoever may enter is an editor. */
  constructor(
    private readonly client: KubeClient,
    private readonly hasViewers: boolean,
  ) {}

  /** For a script's token. While the API server is down or slow, one that it admitted lately goes on working. */
  async admitAgain(token: string): Promise<Admitted> {
    const key = digestOf(token);
    const last = this.lastAdmitted.get(key);
    const answer = this.admit(token).then(
      (admitted) => (this.lastAdmitted.set(key, admitted), admitted),
      (error: Refusal) => {
        if (error.code === 'unavailable' && last) return last;
        this.lastAdmitted.delete(key);
        throw error;
      },
    );
    return last ? Promise.race([answer, sleep(PATIENCE_MS, last, { ref: false })]) : answer;
  }

  async admit(token: string): Promise<Admitted> {
    const { user } = await this.users.forceFetch(digestOf(token), { context: token });
    if (!user) throw new Refusal('unauthenticated', 'The cluster does not accept this token. It may have expired.');
    const role = await this.roleOf(user);
    if (!role) throw forbidden(user);
    return { user, role };
  }

  /**
   * An admitted user's identity, small enough for a cookie. Hundreds of groups do not fit, so the list is halved, each time
   * keeping a half that still gives the role. RBAC only ever adds rights, so one of the halves does.
   */
  async forCookie({ user, role }: Admitted): Promise<Admitted> {
    const { groups = [] } = user;
    if (groups.length < 2 || Buffer.byteLength(JSON.stringify(user)) <= SESSION_IDENTITY_BYTES) return { user, role };
    const middle = groups.length >> 1;
    for (const half of [groups.slice(0, middle), groups.slice(middle)]) {
      const smaller = { ...user, groups: half };
      if ((await this.roleOf(smaller)) === role) return this.forCookie({ user: smaller, role });
    }
    return { user, role };
  }

  /**
   * The role by the last answer, or else that of the sign-in. It refreshes the answer in the background, so an outage of
   * the API server locks nobody out.
   */
  lastRole({ user, role }: Admitted): Role | undefined {
    const key = JSON.stringify(user);
    const last = this.verdicts.peek(key, { allowStale: true });
    this.verdicts.fetch(key).catch(() => undefined);
    return last ? last.role : role;
  }

  private async roleOf(user: KubeUser) {
    return (await this.verdicts.forceFetch(JSON.stringify(user))).role;
  }

  private async may({ username, ...rest }: KubeUser, resourceAttributes: object) {
    const spec = { user: username, ...rest, resourceAttributes };
    const { status } = await this.review<V1SubjectAccessReview>('authorization.k8s.io/v1/subjectaccessreviews', spec);
    return status?.allowed === true;
  }

  private async review<T>(path: string, spec: object): Promise<T> {
    try {
      return await this.client.request<T>('POST', `/apis/${path}`, { body: { spec }, timeoutMs: 10_000 });
    } catch (error) {
      throw new Refusal('unavailable', `The cluster could not check the token: ${messageOf(error)}`);
    }
  }
}

export const forbidden = ({ username }: KubeUser) =>
  new Refusal(
    'forbidden',
    `${username} may not list sockettables.${API_GROUP}, which is the permission that Portlight asks for.`,
  );
