import { Hono } from 'hono';
import type { KubeClient } from '@/lib/kube/client';
import { isLoopbackHost } from '@/lib/model/address';
import type { Session } from '@/lib/model/api';
import { InputError } from '@/lib/model/input-error';
import { EncryptedCookies, SESSION_COOKIE } from './cookies';
import { EVERYONE_EDITS, grantsOf, type GrantFlags } from './grants';
import { oidcSignIn } from './oidc';
import { signedOutPage } from './page';
import { proxySignIn } from './proxy';
import type { AuthEnv, SignIn } from './sign-in';
import { bearerSignIn, tokenSignIn } from './token';
import { TokenClusters } from './token-clusters';

/** The flags of `serve` that concern signing in. */
export type AuthFlags = GrantFlags & {
  auth?: Session['auth'];
  host: string;
  namespace: string;
  externalUrl?: string;
  sessionTtl: number;
  allowTokens?: boolean;
  rbacRoles?: boolean;
  trustedProxy?: string[];
  proxyUserHeader: string;
  proxyGroupsHeader: string;
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcClientSecret?: string;
  oidcScope?: string[];
  oidcGroupsClaim: string;
};

type Services = { contexts?: { name: string; client: KubeClient }[]; secret(): Promise<string> };

function chosenSignIn(flags: AuthFlags, cookies: EncryptedCookies, clusters: () => TokenClusters): SignIn {
  const grants = grantsOf(flags);
  function needed<T>(value: T | undefined, flag: string): T {
    if (!value) throw new InputError(`--auth ${flags.auth} needs ${flag}.`);
    return value;
  }

  if (flags.auth === 'token') return tokenSignIn(clusters(), cookies, flags);
  if (flags.auth === 'proxy') {
    return proxySignIn({
      trusted: needed(flags.trustedProxy, "--trusted-proxy, the proxy's addresses"),
      userHeader: flags.proxyUserHeader,
      groupsHeader: flags.proxyGroupsHeader,
      grants: grants.length ? grants : [EVERYONE_EDITS],
    });
  }
  const issuer = new URL(needed(flags.oidcIssuer, '--oidc-issuer'));
  if (issuer.protocol !== 'https:' && !isLoopbackHost(issuer.hostname))
    throw new InputError('--oidc-issuer must be an https URL.');
  const settings = {
    issuer,
    clientId: needed(flags.oidcClientId, '--oidc-client-id'),
    // A Secret that was made from a file usually ends in a newline.
    clientSecret: flags.oidcClientSecret?.trim(),
    scopes: flags.oidcScope,
    groupsClaim: flags.oidcGroupsClaim,
    grants: needed(
      grants.length ? grants : undefined,
      "--allowed-group ('*' admits everyone whom the provider signs in)",
    ),
    externalUrl: needed(flags.externalUrl, '--external-url, to which the provider sends users back'),
  };
  return oidcSignIn(settings, cookies, flags.sessionTtl);
}

/** The sign-in that the flags ask for, or undefined for none. Refuses flags that would admit more users than they seem to. */
export function createSignIn(flags: AuthFlags, { contexts = [], secret }: Services): SignIn | undefined {
  if (!flags.auth && !isLoopbackHost(flags.host)) {
    throw new InputError(
      `--host ${flags.host} would show the fleet's ports to the network. Choose --auth token, oidc or proxy, or spell out --auth none.`,
    );
  }
  const groupFlag = flags.allowedGroup
    ? '--allowed-group'
    : flags.viewerGroup
      ? '--viewer-group'
      : flags.grant && '--grant';
  if (groupFlag && flags.auth !== 'oidc' && flags.auth !== 'proxy') {
    throw new InputError(`${groupFlag} applies only to --auth oidc and --auth proxy.`);
  }
  const takesTokens = flags.auth === 'token' || (flags.auth !== 'none' && flags.auth && flags.allowTokens);
  if (flags.rbacRoles && !takesTokens)
    throw new InputError('--rbac-roles applies only to --auth token and --allow-tokens.');
  if (!flags.auth || flags.auth === 'none') return undefined;

  // Where groups have roles, a token that could do everything would be a way around them.
  const byRbac = Boolean(flags.rbacRoles || flags.viewerGroup || flags.grant);
  let clusters: TokenClusters | undefined;
  function tokenClusters() {
    if (!contexts.length) throw new InputError('Tokens are checked by a cluster, and no kubeconfig was found.');
    return (clusters ??= new TokenClusters(contexts, byRbac));
  }
  const roles = byRbac ? [grantsOf(flags)] : [];
  const audience = JSON.stringify([flags.auth, flags.oidcIssuer, flags.oidcClientId, flags.allowedGroup, ...roles]);
  const cookies = new EncryptedCookies({ secret, audience, secure: flags.externalUrl?.startsWith('https:') ?? false });
  const chosen = chosenSignIn(flags, cookies, tokenClusters);
  const bearer = takesTokens ? bearerSignIn(tokenClusters()) : undefined;

  const pages = chosen.pages && new Hono<AuthEnv>().route('/', chosen.pages);
  pages?.post('/sign-out', async (c) => {
    cookies.delete(c, SESSION_COOKIE);
    await chosen.signedOut?.(c);
    return c.html(signedOutPage(c));
  });
  const ready = () => !pages || cookies.hasKey();
  // Starts reading the key, so that it is there before the first sign-in.
  ready();
  return { pages, ready, identify: async (c) => (await bearer?.identify(c)) ?? chosen.identify(c) };
}
