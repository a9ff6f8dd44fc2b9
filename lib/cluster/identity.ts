import { KubeError, type KubeClient } from '@/lib/kube/client';
import { hasStatus } from '@/lib/kube/kube-error';
import { pause } from './pause';

const STARTUP_CHECKS = 3;
const STARTUP_PAUSE_MS = 1000;

type Limits = { timeoutMs: number; signal: AbortSignal };

/** The UID of kube-system, or undefined if the API server answers but this user may not read it. */
export async function readClusterUid(client: KubeClient, limits: Limits): Promise<string | undefined> {
  try {
    type Namespace = { metadata?: { uid?: string } } | null;
    const uid = (await client.request<Namespace>('GET', '/api/v1/namespaces/kube-system', limits))?.metadata?.uid;
    if (!uid) throw new KubeError('the reply is not that of a Kubernetes API server');
    return uid;
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}

/** Like `readClusterUid`, but allows for an API server that has just started, which forbids everything for a moment. */
export async function identifyCluster(client: KubeClient, limits: Limits): Promise<string | undefined> {
  for (let checks = 0; checks < STARTUP_CHECKS; checks++) {
    const uid = await readClusterUid(client, limits);
    if (uid) return uid;
    // Every user may read the version once the roles are loaded.
    if (await client.request('GET', '/version', limits).catch(() => false)) break;
    await pause(STARTUP_PAUSE_MS, limits.signal);
  }
  return readClusterUid(client, limits);
}
