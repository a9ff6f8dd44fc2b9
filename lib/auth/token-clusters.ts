import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeClient } from '@/lib/kube/client';
import { groupsOf } from '@/lib/model/group-by';
import { Refusal } from '@/lib/model/refusal';
import { bestRole, everywhere, type Access, type Role } from '@/lib/model/role';
import { forbidden, PATIENCE_MS, TokenReviews, type Admitted } from './token-review';

export const EVERY_CLUSTER = '*';

/** What some clusters made of a token. Those that agree share one entry, so that thirty fit in a cookie. */
export type Identity = Admitted & { clusters: string[] };

/**
 * The clusters that check tokens. With `byRbac`, each gives roles in itself alone. Without, the first one admits
 * editors of them all.
 */
export class TokenClusters {
  private readonly reviews: Map<string, TokenReviews>;
  readonly names: string[];

  constructor(
    contexts: { name: string; client: KubeClient }[],
    readonly byRbac: boolean,
  ) {
    const checking = byRbac ? contexts : contexts.slice(0, 1);
    this.reviews = new Map(checking.map(({ name, client }) => [name, new TokenReviews(client, byRbac)]));
    this.names = [...this.reviews.keys()];
  }

  /** Refuses a mistyped name, which would send the token to the first cluster. */
  checked(cluster: string | undefined): string | undefined {
    if (!cluster || cluster === EVERY_CLUSTER || !this.byRbac || this.reviews.has(cluster)) return cluster || undefined;
    throw new Refusal(
      'bad-request',
      `No cluster named "${cluster}" checks tokens. These do: ${this.names.join(', ')}.`,
    );
  }

  /**
   * Shows the token only to the cluster that it is for, or else to the first. An API server that is shown another's
   * token could use it there.
   */
  async admit(token: string, cluster: string | undefined, { forCookie = false } = {}): Promise<Identity[]> {
    const asked = cluster === EVERY_CLUSTER ? this.names : [this.reviews.has(cluster!) ? cluster! : this.names[0]!];
    const admitted = new Map<string, Admitted>();
    const answers = asked.map(async (name) => {
      const reviews = this.reviews.get(name)!;
      admitted.set(name, await (forCookie ? reviews.forCookie(await reviews.admit(token)) : reviews.admitAgain(token)));
    });
    await Promise.any(answers).catch(({ errors }: AggregateError) => {
      throw mostTelling(errors);
    });
    if (asked.length > 1)
      await Promise.race([Promise.allSettled(answers), sleep(PATIENCE_MS, undefined, { ref: false })]);
    return groupsOf(
      asked.filter((name) => admitted.has(name)),
      (name) => JSON.stringify(admitted.get(name)),
    ).map((clusters) => ({ ...admitted.get(clusters[0])!, clusters }));
  }

  /** By each cluster's last answer. Refuses a user who has lost every role. */
  accessOf(identities: Identity[]): Access {
    const roles = new Map<string, Role | undefined>();
    for (const { clusters, ...admitted } of identities)
      for (const name of clusters) roles.set(name, this.reviews.get(name)?.lastRole(admitted));
    const role = bestRole([...roles.values()]);
    const [{ user, clusters }] = identities as [Identity];
    if (!role) throw forbidden(user);
    if (!this.byRbac) return everywhere(role, user.username);

    const first = this.names[0]!;
    return {
      // One name, such as a service account's, may be a different user in each cluster.
      user: clusters.includes(first) ? user.username : `${user.username} (${clusters[0]})`,
      role,
      roleIn: (cluster) => roles.get(this.reviews.has(cluster) ? cluster : first),
    };
  }
}

/** A cluster that knows the user says more than one that is down, and that more than one to which the token is foreign. */
function mostTelling(errors: unknown[]): unknown {
  const withCode = (code: string) => errors.find((error) => error instanceof Refusal && error.code === code);
  return withCode('forbidden') ?? withCode('unavailable') ?? errors[0];
}
