import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { User } from './kubeconfig-file';

/** Node sends headers as Latin-1, and the API server reads UTF-8. */
const utf8 = (value: string) => Buffer.from(String(value)).toString('latin1');

export function impersonationHeaders(user: User): OutgoingHttpHeaders {
  const extra = Object.entries(user['as-user-extra'] ?? {});
  return {
    ...(user.as && { 'Impersonate-User': utf8(user.as) }),
    ...(user['as-uid'] && { 'Impersonate-Uid': user['as-uid'] }),
    ...(user['as-groups']?.length && { 'Impersonate-Group': user['as-groups'].map(utf8) }),
    ...Object.fromEntries(extra.map(([key, all]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, all.map(utf8)])),
  };
}

/** The older `auth-provider`, such as oidc. Only it needs the Kubernetes client library, which is slow to load. */
export async function authProviderHeaders(authProvider: object): Promise<OutgoingHttpHeaders> {
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  // It keeps a refreshed token in `authProvider` itself.
  config.loadFromClusterAndUser({ name: '', server: '', skipTLSVerify: false }, { name: '', authProvider });
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return options.headers as OutgoingHttpHeaders;
}
