import type { KubeClient } from '@/lib/kube/client';
import { hasStatus } from '@/lib/kube/kube-error';

/** Short enough that a connection that forwards nothing is given up, and another tried, within one heartbeat. */
const TIMEOUT_MS = 10_000;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';
/** The same for every agent, so that one takes over another's fields. */
const MANAGER = 'fieldManager=portlight-agent';

export type Metadata = { uid: string; resourceVersion: string; generation?: number };
export type OwnerReference = { apiVersion: 'v1'; kind: 'Node'; name: string; uid: string };

export async function getObject<T>(client: KubeClient, path: string, accept?: string): Promise<T | undefined> {
  try {
    return await client.request<T>('GET', path, { accept, timeoutMs: TIMEOUT_MS });
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

export const getMetadata = async (client: KubeClient, path: string) =>
  (await getObject<{ metadata: Metadata }>(client, path, METADATA_ONLY))?.metadata;

async function patch(client: KubeClient, path: string, body: object, contentType: string): Promise<Metadata> {
  const options = { body, contentType, accept: METADATA_ONLY, timeoutMs: TIMEOUT_MS };
  return (await client.request<{ metadata: Metadata }>('PATCH', path, options)).metadata;
}

export const applyObject = (client: KubeClient, path: string, object: object) =>
  patch(client, `${path}?${MANAGER}&force=true`, object, 'application/apply-patch+yaml');

export const annotate = (client: KubeClient, path: string, annotations: Record<string, string>) =>
  patch(client, `${path}?${MANAGER}`, { metadata: { annotations } }, 'application/merge-patch+json');
