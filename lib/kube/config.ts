import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { formatEndpoint } from '@/lib/model/address';
import { InputError } from '@/lib/model/input-error';
import { readKubeconfigs, type Kubeconfig } from './kubeconfig-file';

export type KubeSettings = { kubeconfig?: string; context?: string; apiServer?: string };

/** One cluster and one user, as `config`'s current context. */
export type Access = { context: string; server: string; config: KubeConfig; tokenFile?: string };

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const IN_CLUSTER = 'in-cluster';

function podKubeconfig(): Kubeconfig | undefined {
  const tokenFile = join(SERVICE_ACCOUNT, 'token');
  if (!existsSync(tokenFile)) return undefined;
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  const server = `https://${formatEndpoint(host || 'kubernetes.default.svc', Number(port || 443))}`;
  const name = IN_CLUSTER;
  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: [{ name, server, caFile: join(SERVICE_ACCOUNT, 'ca.crt'), skipTLSVerify: false }],
    users: [{ name }],
    contexts: [{ name, cluster: name, user: name }],
    currentContext: name,
  });
  return { config, tokenFiles: new Map([[name, tokenFile]]) };
}

/** In kubectl's order: the flag, $KUBECONFIG, ~/.kube/config, then the pod's service account. Never localhost:8080. */
function findKubeconfig(path?: string): (Kubeconfig & { inCluster: boolean }) | undefined {
  const listed = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  const present = (listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')]).filter(existsSync);
  if (!path && listed.length > 0 && present.length === 0) {
    throw new InputError(`KUBECONFIG names no file that exists: ${listed.join(', ')}`);
  }
  const file = readKubeconfigs(path ? [path] : present);
  if (file.config.contexts.length > 0) return { ...file, inCluster: false };
  if (path) throw new InputError(`The kubeconfig ${path} has no contexts.`);
  const pod = podKubeconfig();
  return pod && { ...pod, inCluster: true };
}

/** Undefined where there is no kubeconfig and this is not a pod. */
export function findContexts(
  kubeconfig?: string,
): { contexts: string[]; current?: string; inCluster: boolean } | undefined {
  const found = findKubeconfig(kubeconfig);
  if (!found) return undefined;
  const { config, inCluster } = found;
  return { contexts: config.contexts.map(({ name }) => name), current: config.currentContext || undefined, inCluster };
}

function serverUrl(text: string): string {
  const url = text.includes('://') ? text : `https://${text}`;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new InputError(`"${text}" is not an API server's address. Write one such as https://10.0.0.1:6443.`);
  }
  return url.replace(/\/+$/, '');
}

export function loadAccess({ kubeconfig, context, apiServer }: KubeSettings): Access {
  const found = findKubeconfig(kubeconfig);
  if (!found) {
    throw new InputError('No cluster credentials: pass --kubeconfig, set KUBECONFIG, or run in a pod.');
  }
  const names = found.config.contexts.map(({ name }) => name);
  const name = context || found.config.currentContext || (names.length === 1 ? names[0] : undefined);
  const chosen = found.config.getContextObject(name ?? '');
  if (!chosen) {
    const problem = name ? `no context "${name}"` : 'no current context';
    throw new InputError(`The kubeconfig has ${problem}. It has: ${names.join(', ')}.`);
  }
  const cluster = found.config.getCluster(chosen.cluster);
  if (!cluster)
    throw new InputError(`The context "${name}" names a cluster, "${chosen.cluster}", that is not defined.`);
  const user = chosen.user ? found.config.getUser(chosen.user) : { name: 'anonymous' };
  if (!user) throw new InputError(`The context "${name}" names a user, "${chosen.user}", that is not defined.`);

  const server = serverUrl(apiServer || cluster.server);
  const config = new KubeConfig();
  // KubeConfig refuses a plain HTTP address, such as that of `kubectl proxy`, unless verification is off.
  config.loadFromClusterAndUser(
    { ...cluster, server, skipTLSVerify: cluster.skipTLSVerify || server.startsWith('http:') },
    user,
  );
  return { context: chosen.name, server, config, tokenFile: found.tokenFiles.get(user.name) };
}
