import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { formatEndpoint } from '@/lib/model/address';
import { InputError } from '@/lib/model/input-error';
import { readKubeconfigs, type Cluster, type Kubeconfig, type User } from './kubeconfig-file';
import { proxyFor } from './proxy-settings';

export type KubeSettings = {
  kubeconfig?: string;
  context?: string;
  apiServer?: string;
  requestTimeoutMs?: number;
  /** As kubectl's flags give them: other entries than the context's, and fields that replace the entries' own. */
  overrides?: { clusterName?: string; userName?: string; cluster?: Cluster; user?: User };
};

/** The chosen context's cluster and user. `inCluster` says that they are the pod's service account. */
export type Access = {
  context: string;
  namespace?: string;
  server: string;
  cluster: Cluster;
  user: User;
  inCluster: boolean;
  proxy?: URL;
};

export const SERVICE_NAME = 'kubernetes.default.svc';
const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const IN_CLUSTER = 'in-cluster';

function podKubeconfig(): Kubeconfig | undefined {
  const tokenFile = join(SERVICE_ACCOUNT, 'token');
  if (!existsSync(tokenFile)) return undefined;
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  const server = `https://${formatEndpoint(host || SERVICE_NAME, Number(port || 443))}`;
  const name = IN_CLUSTER;
  return {
    clusters: new Map([[name, { server, 'certificate-authority': join(SERVICE_ACCOUNT, 'ca.crt') }]]),
    users: new Map([[name, { tokenFile }]]),
    contexts: new Map([[name, { cluster: name, user: name }]]),
    current: name,
  };
}

/** In kubectl's order: the flag, $KUBECONFIG, ~/.kube/config, then the pod's service account. Never localhost:8080. */
function findKubeconfig(path?: string): (Kubeconfig & { inCluster: boolean }) | undefined {
  const listed = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  const present = (listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')]).filter(existsSync);
  if (!path && listed.length > 0 && present.length === 0) {
    throw new InputError(`KUBECONFIG names no file that exists: ${listed.join(', ')}`);
  }
  const file = readKubeconfigs(path ? [path] : present);
  if (file.contexts.size > 0) return { ...file, inCluster: false };
  if (path) throw new InputError(`The kubeconfig ${path} has no contexts.`);
  const pod = podKubeconfig();
  return pod && { ...pod, inCluster: true };
}

/** Undefined where there is no kubeconfig and this is not a pod. */
export function findContexts(
  kubeconfig?: string,
): { contexts: string[]; current?: string; inCluster: boolean } | undefined {
  const found = findKubeconfig(kubeconfig);
  return found && { contexts: [...found.contexts.keys()], current: found.current, inCluster: found.inCluster };
}

function serverUrl(text: string): string {
  const url = text.includes('://') ? text : `https://${text}`;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new InputError(`"${text}" is not an API server's address. Write one such as https://10.0.0.1:6443.`);
  }
  return url.replace(/\/+$/, '');
}

export function loadAccess({ kubeconfig, context, apiServer, overrides = {} }: KubeSettings): Access {
  const found = findKubeconfig(kubeconfig);
  if (!found) {
    throw new InputError('No cluster credentials: pass --kubeconfig, set KUBECONFIG, or run in a pod.');
  }
  const names = [...found.contexts.keys()];
  const name = context || found.current || (names.length === 1 ? names[0] : undefined);
  const entry = found.contexts.get(name ?? '');
  if (!name || !entry) {
    const problem = name ? `no context "${name}"` : 'no current context';
    throw new InputError(`The kubeconfig has ${problem}. It has: ${names.join(', ')}.`);
  }
  const chosen = { cluster: overrides.clusterName ?? entry.cluster, user: overrides.userName ?? entry.user };
  const ownCluster = found.clusters.get(String(chosen.cluster));
  if (!ownCluster)
    throw new InputError(`The context "${name}" names a cluster, "${chosen.cluster ?? ''}", that is not defined.`);
  const ownUser = chosen.user ? found.users.get(String(chosen.user)) : {};
  if (!ownUser) throw new InputError(`The context "${name}" names a user, "${chosen.user}", that is not defined.`);
  const cluster = { ...ownCluster, ...overrides.cluster };
  const user = { ...ownUser, ...overrides.user };
  const address = apiServer || cluster.server;
  if (!address) throw new InputError(`The kubeconfig's cluster "${chosen.cluster}" has no server.`);

  const { inCluster } = found;
  const server = serverUrl(String(address));
  // Proxy variables that a cluster injects into its pods are meant for the way out, not for its own API server.
  const proxy = inCluster ? undefined : proxyFor(new URL(server), cluster['proxy-url']);
  return { context: name, namespace: entry.namespace, server, cluster, user, inCluster, proxy };
}
