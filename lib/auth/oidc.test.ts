import { once } from 'node:events';
import { createServer } from 'node:http';
import { Hono } from 'hono';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test } from 'vitest';
import { createSignIn } from './auth';

const PORTLIGHT = 'http://portlight.test';

/**
 * A real OpenID provider with another's habits: the scopes that discovery lists, the error with which it refuses `groups`,
 * and the scope that releases the account's claims.
 */
async function startProvider({ listed = false, refusal = '', scope = 'profile', claims = { groups: ['sre'] } }) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(url, {
    clients: [{ client_id: 'portlight', client_secret: 'secret', redirect_uris: [`${PORTLIGHT}/auth/callback`] }],
    claims: { email: ['email'], profile: ['name'], groups: ['name'], [scope]: Object.keys(claims) },
    conformIdTokenClaims: false,
    cookies: { keys: ['lab'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...claims }) }),
  });
  const asked = [];
  provider.use(async (context, next) => {
    if (context.path === '/auth') asked.push(context.query.scope.replace('openid ', ''));
    await next();
    if (context.path.startsWith('/.well-known') && !listed) context.body.scopes_supported = ['openid', 'email'];
  });
  server.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return provider.callback()(request, response);
    if (refusal && asked.at(-1).includes('groups'))
      return provider.interactionFinished(request, response, { error: refusal });
    const grant = new provider.Grant({ accountId: 'on-call', clientId: 'portlight' });
    grant.addOIDCScope(`openid ${asked.at(-1)}`);
    const result = { login: { accountId: 'on-call' }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  return { url, asked };
}

/** Follows redirects as a browser does. Gives the last page's text, and the scopes of each attempt. */
async function signInTo(habits, flags = {}) {
  const { url: oidcIssuer, asked } = await startProvider(habits);
  const client = { oidcIssuer, oidcClientId: 'portlight', oidcClientSecret: 'secret\n', oidcGroupsClaim: 'groups' };
  const signIn = createSignIn(
    { auth: 'oidc', externalUrl: PORTLIGHT, sessionTtl: 60_000, allowedGroup: ['sre'], ...client, ...flags },
    { secret: async () => 'key' },
  );
  const app = new Hono()
    .route('/auth', signIn.pages)
    .get('/', async (c) => c.text(`Welcome, ${(await signIn.identify(c)).user}`))
    .onError((error, c) => c.text(error.message));
  const cookies = new Map();
  for (let url = new URL('/auth/sign-in', PORTLIGHT); ;) {
    const init = { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } };
    const reply = await (url.origin === PORTLIGHT ? app.request(url, init) : fetch(url, init));
    for (const cookie of reply.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    if (!reply.headers.has('location')) return [await reply.text(), ...asked];
    url = new URL(reply.headers.get('location'), url);
  }
}

const [WITHOUT, WITH] = ['email profile', 'email profile groups'];

test.each([
  ['Entra ID, which refuses the scope', { refusal: 'invalid_client' }, {}, [WITHOUT]],
  ['stock Keycloak', { refusal: 'invalid_scope' }, {}, [WITHOUT]],
  ['Keycloak with the scope on another client', { listed: true, refusal: 'invalid_scope' }, {}, [WITH, WITHOUT]],
  ["Dex or Okta's org server, which need the scope", { listed: true, scope: 'groups' }, {}, [WITH]],
  ['one that needs the scope and does not list it', { scope: 'groups' }, {}, [WITHOUT, WITH]],
  ['any, where everyone is admitted', { listed: true, scope: 'groups' }, { allowedGroup: ['*'] }, [WITHOUT]],
  [
    'Google, by domain',
    { refusal: 'invalid_scope', claims: { hd: 'example.com' } },
    { oidcGroupsClaim: 'hd', allowedGroup: ['example.com'] },
    [WITHOUT],
  ],
])('the default scopes sign in at %s', async (_, habits, flags, scopes) => {
  expect(await signInTo(habits, flags)).toEqual(['Welcome, on-call', ...scopes]);
});

test.each([
  [{ claims: { groups: ['sales'] } }, {}, /in none of the groups/, [WITHOUT]],
  [{ claims: {} }, {}, /sent no "groups" claim for on-call/, [WITHOUT, WITH]],
  [{ claims: {}, refusal: 'invalid_client' }, {}, /sent no "groups" claim/, [WITHOUT, WITH]],
  [{ scope: 'groups' }, { oidcScope: ['email'] }, /sent no "groups" claim/, ['email']],
  [
    {
      claims: {
        _claim_names: { groups: 'src1' },
        _claim_sources: { src1: { endpoint: 'https://graph.test' } },
        groups: undefined,
      },
    },
    {},
    /too many groups/,
    [WITHOUT],
  ],
])('a refusal names its cause, after at most two attempts: %j', async (habits, flags, message, scopes) => {
  expect(await signInTo(habits, flags)).toEqual([expect.stringMatching(message), ...scopes]);
});
