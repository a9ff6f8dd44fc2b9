import { Hono, type Context } from 'hono';
import * as client from 'openid-client';
import { messageOf } from '@/lib/model/input-error';
import { Refusal } from '@/lib/model/refusal';
import { SESSION_COOKIE, type EncryptedCookies } from './cookies';
import { accessBy, grantsTo, type Grant } from './grants';
import { asksForGroups, defaultScopes, hasTooManyGroups, noGroups, tooManyGroups } from './oidc-groups';
import { signedOutPage } from './page';
import { freshSignInPath, returnPath, type AuthEnv, type SignIn } from './sign-in';

export type OidcSettings = {
  issuer: URL;
  clientId: string;
  clientSecret?: string;
  scopes?: string[];
  groupsClaim: string;
  grants: Grant[];
  externalUrl: string;
};

/** `groups` says whether the default scopes include `groups`. `retried` marks the second and last attempt. */
type Plan = { next: string; groups: boolean; retried?: boolean };
type Attempt = Plan & { state: string; nonce: string; verifier: string };

/**
 * `held` are positions in the list of grants, a change to which ends every session. Release 0.1, whose grants were all
 * alike, stored none.
 */
type OidcSession = { user: string; held?: number[] };

const ATTEMPT_MS = 10 * 60_000;

/** The provider's own session outlasts a sign-out here, and would let any other open tab sign in again unasked. */
const SIGNED_OUT_COOKIE = 'portlight-signed-out';
const SIGNED_OUT_MS = 30 * 86_400_000;

/** Several providers refuse `select_account`, and Google offers only that. */
const accountPrompt = ({ hostname }: URL) => (hostname === 'accounts.google.com' ? 'select_account' : 'login');

/** One cookie an attempt, so that several links can be opened at once. */
const attemptCookie = (state = '') => `portlight-attempt-${state.replace(/\W/g, '').slice(0, 8)}`;

const reasonOf = (error: unknown) =>
  error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError
    ? (error.error_description ?? error.error)
    : messageOf(error);

/** The authorization code flow, with PKCE. */
export function oidcSignIn(settings: OidcSettings, cookies: EncryptedCookies, sessionMs: number): SignIn {
  const { issuer, clientId, clientSecret, groupsClaim, grants } = settings;
  const callback = new URL(`${settings.externalUrl}/auth/callback`);

  // Found on first use, so that a provider that is down does not stop the server from starting.
  let discovered: client.Configuration | undefined;
  async function provider() {
    const authentication = clientSecret ? client.ClientSecretPost(clientSecret) : client.None();
    const execute = issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [];
    try {
      return (discovered ??= await client.discovery(issuer, clientId, undefined, authentication, {
        execute,
        timeout: 10,
      }));
    } catch (error) {
      throw new Refusal('unavailable', `The sign-in provider at ${issuer.origin} cannot be used: ${messageOf(error)}`);
    }
  }

  async function claimsOf(url: URL, { state, nonce, verifier }: Attempt) {
    const config = await provider();
    try {
      const tokens = await client.authorizationCodeGrant(config, url, {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      const claims = tokens.claims()!;
      // The standard lets a provider keep groups and email out of the ID token.
      if (groupsClaim in claims || !config.serverMetadata().userinfo_endpoint) return claims;
      return { ...(await client.fetchUserInfo(config, tokens.access_token, claims.sub)), ...claims };
    } catch (error) {
      throw new Refusal('unauthenticated', `The provider did not sign you in: ${reasonOf(error)}`);
    }
  }

  async function sendToProvider(c: Context, plan: Plan, { fresh = false } = {}) {
    const attempt: Attempt = {
      ...plan,
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(await provider(), {
      redirect_uri: callback.href,
      scope: [...new Set(['openid', ...(settings.scopes ?? defaultScopes(plan.groups))])].join(' '),
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
      ...(fresh && { prompt: accountPrompt(issuer) }),
    });
    await cookies.set(c, attemptCookie(attempt.state), attempt, ATTEMPT_MS);
    return c.redirect(url);
  }

  const pages = new Hono<AuthEnv>();
  pages.get('/sign-in', async (c) => {
    const next = returnPath(c.req.query('next'));
    const fresh = c.req.query('fresh') === 'true';
    if (!fresh && (await cookies.get(c, SIGNED_OUT_COOKIE))) return c.html(signedOutPage(c, next));
    const groups = asksForGroups((await provider()).serverMetadata(), grants);
    return sendToProvider(c, { next, groups }, { fresh });
  });

  pages.get('/callback', async (c) => {
    const name = attemptCookie(c.req.query('state'));
    const attempt = await cookies.get<Attempt>(c, name);
    if (!attempt)
      throw new Refusal('unauthenticated', `This sign-in has expired, or did not begin at ${callback.origin}.`);
    cookies.delete(c, name);
    c.set('anotherAccount', freshSignInPath(attempt.next));

    // Discovery can mislead: Keycloak lists scopes that this client may not use, and Okta can leave out some that it may.
    const mayRetry = !settings.scopes && !attempt.retried;
    const retry = () => sendToProvider(c, { next: attempt.next, groups: !attempt.groups, retried: true });
    const error = c.req.query('error');
    if (error === 'invalid_scope' && mayRetry && attempt.groups) return retry();
    // Entra ID refuses an unknown scope as invalid_client.
    if (attempt.retried && attempt.groups && (error === 'invalid_scope' || error === 'invalid_client'))
      throw noGroups('you', groupsClaim);

    const claims = await claimsOf(new URL(new URL(c.req.url).search, callback), attempt);
    const user = String((claims.email_verified !== false && claims.email) || claims.preferred_username || claims.sub);
    if (!(groupsClaim in claims) && !grants.some(({ group }) => group === '*')) {
      if (hasTooManyGroups(claims, groupsClaim)) throw tooManyGroups(user);
      if (mayRetry && !attempt.groups) return retry();
      throw noGroups(user, groupsClaim);
    }
    const held = grantsTo([claims[groupsClaim] ?? []].flat().map(String), grants);
    accessBy(held, user);
    await cookies.set(c, SESSION_COOKIE, { user, held: held.map((grant) => grants.indexOf(grant)) }, sessionMs);
    cookies.delete(c, SIGNED_OUT_COOKIE);
    return c.redirect(attempt.next, 303);
  });

  return {
    pages,
    signedOut: (c) => cookies.set(c, SIGNED_OUT_COOKIE, {}, SIGNED_OUT_MS),
    async identify(c) {
      const session = await cookies.get<OidcSession>(c, SESSION_COOKIE);
      return session && accessBy(session.held?.map((index) => grants[index]!) ?? grants, session.user);
    },
  };
}
