import { Hono } from 'hono';
import { html } from 'hono/html';
import { Refusal, REFUSAL_STATUS } from '@/lib/model/refusal';
import { SESSION_COOKIE, type EncryptedCookies } from './cookies';
import { plainPage } from './page';
import { returnPath, type AuthEnv, type SignIn } from './sign-in';
import { EVERY_CLUSTER, type Identity, type TokenClusters } from './token-clusters';
import type { KubeUser } from './token-review';

/** Names the cluster that a token is for, where the path names none or another. */
const CLUSTER_HEADER = 'Portlight-Cluster';

/** Release 0.1 stored only `user`. */
type TokenSession = { identities: Identity[] } | { user: KubeUser };

const clusterIn = (path: string) => /^(?:\/api\/v1)?\/clusters\/([\w.-]+)/.exec(path)?.[1];

const clusterChoice = (names: string[], chosen: string | undefined) =>
  html`<label for="cluster">The token is for</label>
    <select id="cluster" name="cluster">
      ${[...names, EVERY_CLUSTER].map(
        (name) =>
          html`<option value="${name}" ${name === chosen ? 'selected' : ''}>
            ${name === EVERY_CLUSTER ? 'Every cluster, each of which is shown the token' : name}
          </option>`,
      )}
    </select>`;

/** For scripts: a Kubernetes token in the Authorization header. */
export const bearerSignIn = (clusters: TokenClusters): SignIn => ({
  async identify(c) {
    const token = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (!token) return undefined;
    const named = clusters.checked(c.req.header(CLUSTER_HEADER));
    return clusters.accessOf(await clusters.admit(token, named ?? clusterIn(c.req.path)));
  },
});

/** For browsers: the token is pasted once, and only the identity behind it is kept. */
export function tokenSignIn(
  clusters: TokenClusters,
  cookies: EncryptedCookies,
  { sessionTtl, namespace }: { sessionTtl: number; namespace: string },
): SignIn {
  /** It has no `action`, so it is sent to its own URL. The redirect that follows then keeps that URL's `#hash`. */
  const form = (next: string, cluster = clusterIn(next), problem?: string) =>
    plainPage(
      'Sign in',
      html`<form method="post">
          ${problem && html`<p role="alert">${problem}</p>`}
          <input type="hidden" name="next" value="${next}" />
          ${clusters.names.length > 1 ? clusterChoice(clusters.names, cluster) : ''}
          <label for="token">Kubernetes token</label>
          <input id="token" name="token" type="password" autocomplete="off" required autofocus />
          <button>Sign in</button>
        </form>
        <p>
          Use the token of any account that may list SocketTables. The chart makes one:
          <code>kubectl -n ${namespace} create token portlight-viewer</code>
        </p>`,
    );

  const pages = new Hono<AuthEnv>();
  pages.get('/sign-in', (c) => c.html(form(returnPath(c.req.query('next')))));
  pages.post('/sign-in', async (c) => {
    const body = await c.req.parseBody().catch(() => {
      throw new Refusal('bad-request', 'The sign-in form did not arrive whole.');
    });
    const field = (name: string) => (typeof body[name] === 'string' ? body[name] : undefined);
    const next = returnPath(body.next);
    try {
      const token = field('token')?.replace(/^\s*Bearer\s|\s/gi, '');
      if (!token) throw new Refusal('bad-request', 'Paste a token.');
      const identities = await clusters.admit(token, clusters.checked(field('cluster')), { forCookie: true });
      // Without roles, a replica of release 0.1 may have to read the cookie.
      const session: TokenSession = clusters.byRbac ? { identities } : { user: identities[0]!.user };
      await cookies.set(c, SESSION_COOKIE, session, sessionTtl);
      return c.redirect(next, 303);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return c.html(form(next, field('cluster'), error.message), REFUSAL_STATUS[error.code]);
    }
  });

  return {
    pages,
    async identify(c) {
      const session = await cookies.get<TokenSession>(c, SESSION_COOKIE);
      if (!session) return undefined;
      return clusters.accessOf(
        'identities' in session
          ? session.identities
          : [{ user: session.user, role: 'editor', clusters: clusters.names }],
      );
    },
  };
}
