import http from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import { normalizeAddress } from '@/lib/model/address';
import { SERVICE_NAME, type Access } from './config';
import { authorityOf } from './kubeconfig-file';

/**
 * kOps and OpenShift leave the API server's own address out of its certificate, so a pod also accepts the Service's name.
 * A host name still goes out as it is in SNI, since load balancers route by it.
 */
export function serverVerification({ server, cluster, inCluster }: Access): ConnectionOptions {
  const host = cluster['tls-server-name'] || normalizeAddress(new URL(server).hostname);
  const names = inCluster ? [host, SERVICE_NAME] : [host];
  return {
    ca: authorityOf(cluster),
    servername: names.find((name) => !isIP(name)),
    ...(cluster['insecure-skip-tls-verify'] === true && { rejectUnauthorized: false }),
    checkServerIdentity(_, certificate) {
      const errors = names.map((name) => checkServerIdentity(name, certificate));
      return errors.every(Boolean) ? errors[0] : undefined;
    },
  };
}

/** Proxy libraries load only where they are used, since the agent on every node has 64 MiB. */
export async function createAgent({ server, proxy }: Pick<Access, 'server' | 'proxy'>): Promise<http.Agent> {
  const options = { keepAlive: true };
  if (!proxy) return new (server.startsWith('https:') ? https : http).Agent(options);
  const { HttpsProxyAgent, SocksProxyAgent } = await import('./proxy-agents');
  if (proxy.protocol.startsWith('http')) return new HttpsProxyAgent(proxy, options);
  // kubectl lets the proxy resolve names, which this library does only under socks5h.
  return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), options);
}

/** Closes idle connections now, and the others when their requests end. */
export function retire(agent: http.Agent) {
  Object.assign(agent, { keepAlive: false });
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}
