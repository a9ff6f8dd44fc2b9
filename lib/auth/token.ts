import { Hono } from 'hono';
import { html } from 'hono/html';
import { Refusal, REFUSAL_STATUS } from '@/lib/model/refusal';
import { SESSION_COOKIE, type EncryptedCookies } from './cookies';
import { plainPage } from './page';
import { returnPath, type AuthEnv, type SignIn } from './sign-in';
import type { KubeUser, TokenReviews } from './token-review';

/** The form has no `action`, so it is sent to its own URL. The redirect that follows then keeps that URL's `#hash`. */
const form = (namespace: string, next: string, problem?: string) =>
  plainPage(
    'Sign in',
    html`<form method="post">
        ${problem && html`<p role="alert">${problem}</p>`}
        <input type="hidden" name="next" value="${next}" />
        <label for="token">Kubernetes token</label>
        <input id="token" name="token" type="password" autocomplete="off" required autofocus />
        <button>Sign in</button>
      </form>
      <p>
        Use the token of any account that may list SocketTables. The chart makes one:
        <code>kubectl -n ${namespace} create token portlight-viewer</code>
      </p>`,
  );

/** For scripts: a Kubernetes token in the Authorization header. */
export const bearerSignIn = (reviews: TokenReviews): SignIn => ({
  async identify(c) {
    const token = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    return token && (await reviews.admit(token)).username;
  },
});

/** For browsers: the token is pasted once, and only the identity behind it is kept. */
export function tokenSignIn(
  reviews: TokenReviews,
  cookies: EncryptedCookies,
  { sessionTtl, namespace }: { sessionTtl: number; namespace: string },
): SignIn {
  const pages = new Hono<AuthEnv>();
  pages.get('/sign-in', (c) => c.html(form(namespace, returnPath(c.req.query('next')))));
  pages.post('/sign-in', async (c) => {
    const body = await c.req.parseBody().catch(() => {
      throw new Refusal('bad-request', 'The sign-in form did not arrive whole.');
    });
    const next = returnPath(body.next);
    try {
      const token = (typeof body.token === 'string' ? body.token : '').replace(/^\s*Bearer\s|\s/gi, '');
      if (!token) throw new Refusal('bad-request', 'Paste a token.');
      const user = await reviews.sessionIdentity(await reviews.admit(token));
      await cookies.set(c, SESSION_COOKIE, { user }, sessionTtl);
      return c.redirect(next, 303);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return c.html(form(namespace, next, error.message), REFUSAL_STATUS[error.code]);
    }
  });

  return {
    pages,
    async identify(c) {
      const session = await cookies.get<{ user: KubeUser }>(c, SESSION_COOKIE);
      if (session) reviews.recheck(session.user);
      return session?.user.username;
    },
  };
}
