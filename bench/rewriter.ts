import type { KubeObject } from '@/e2e/lab/admin-client';
import type { ControlPlane } from '@/e2e/lab/control-plane';
import { connectToEtcd } from './etcd-client';

type Stored = KubeObject & { metadata: { generation?: number; managedFields: { time: string }[] } };

export type Rewrite = (object: KubeObject) => Promise<void>;

/**
 * Gives a resource's objects new contents, by writing to etcd what the API server would. The API server still lists and
 * streams them to Portlight. Its own work on each write, which in a real cluster falls on other machines, would take
 * more than two cores at the benchmark's rates.
 */
export async function rewriterOf(plane: ControlPlane, apiPath: string, etcdPrefix: string): Promise<Rewrite> {
  const { items } = await plane.api.get<{ items: Stored[] }>(apiPath);
  const stored = new Map(items.map(({ metadata }) => [metadata.name, metadata]));
  const etcd = connectToEtcd(plane.etcd!.url);
  return (object) => {
    const { name } = object.metadata;
    const metadata = stored.get(name)!;
    delete metadata.resourceVersion;
    metadata.labels = object.metadata.labels;
    if (metadata.generation) metadata.generation++;
    metadata.managedFields.at(-1)!.time = new Date().toISOString().replace(/\.\d+/, '');
    return etcd.put(`${etcdPrefix}/${name}`, JSON.stringify({ ...object, metadata }));
  };
}
