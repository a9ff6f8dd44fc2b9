import { randomUUID } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { AdminClient, KubeObject } from '@/e2e/lab/admin-client';
import { ControlPlane, NAMESPACE } from '@/e2e/lab/control-plane';
import { API_GROUP, leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { connectToEtcd } from './etcd-client';
import { hostPodObjects, leaseObject, nodeObject, ordinaryPodObjects, serviceObjects } from './fleet-objects';
import { tableObject } from './fleet-table';
import { count, type Progress } from './measurement';
import { forRange } from './pace';

/** A node's objects, each with its collection in the API and its folder in etcd. */
function objectsOf(index: number) {
  const pods = [...ordinaryPodObjects(index), ...hostPodObjects(index)];
  return [
    { path: '/api/v1/nodes', folder: 'minions', object: nodeObject(index) },
    { path: SOCKET_TABLES_PATH, folder: `${API_GROUP}/sockettables`, object: tableObject(index) },
    { path: leasesPath(NAMESPACE), folder: `leases/${NAMESPACE}`, object: leaseObject(index) },
    ...pods.map((pod) => {
      const { namespace } = pod.metadata;
      return { path: `/api/v1/namespaces/${namespace}/pods`, folder: `pods/${namespace}`, object: pod };
    }),
  ];
}

/** Creates the first node's objects through the API server, to learn the defaults and managed fields that it adds. */
async function createFirstNode(api: AdminClient): Promise<KubeObject[]> {
  const stored = [];
  for (const { path, object } of objectsOf(0)) {
    const own = `${path}/${object.metadata.name}`;
    await api.request('POST', `${path}?fieldManager=lab`, object);
    if (object.kind === 'Pod' && 'status' in object) await api.patch(`${own}/status`, { status: object.status });
    stored.push(await api.get(own));
  }
  return stored;
}

/** An object, completed with the fields that only its stored sibling has. */
function completed(own: unknown, sibling: unknown): unknown {
  if (typeof own !== 'object' || typeof sibling !== 'object' || !own || !sibling) return own;
  const fields = Object.entries(own).map(([key, value]) => [key, completed(value, Reflect.get(sibling, key))]);
  return Array.isArray(own) ? fields.map(([, value]) => value) : { ...sibling, ...Object.fromEntries(fields) };
}

/** Fills a folder with the etcd data of a cluster. Through the API server, 5,000 nodes would take many minutes. */
export async function loadCluster(folder: string, size: number, progress: Progress) {
  const plane = new ControlPlane({});
  symlinkSync(folder, join(plane.folder, 'etcd'));
  try {
    await plane.start();
    for (const service of serviceObjects()) await plane.api.apply(service);
    const siblings = await createFirstNode(plane.api);
    const etcd = connectToEtcd(plane.etcd!.url);
    await forRange(1, size, async (index) => {
      const writes = objectsOf(index).map(({ folder, object }, position) => {
        const sibling = siblings[position]!;
        const metadata = { ...sibling.metadata, uid: randomUUID(), resourceVersion: undefined };
        // A table has no defaults, and its sibling's rows are not its own.
        const stored = completed(object, object.kind === 'SocketTable' ? { metadata } : { ...sibling, metadata });
        return etcd.put(`/registry/${folder}/${object.metadata.name}`, JSON.stringify(stored));
      });
      await Promise.all(writes);
      progress(`loading node ${count(index + 1)} of ${count(size)}`);
    });
  } finally {
    await plane.stop();
  }
}
