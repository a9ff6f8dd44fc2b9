import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { AdminClient } from '@/e2e/lab/admin-client';
import { ControlPlane, NAMESPACE } from '@/e2e/lab/control-plane';
import { leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { hostPodObjects, leaseObject, nodeObject, ordinaryPodObjects, serviceObjects } from './fleet-objects';
import { tableObject } from './fleet-table';
import { count, type Progress } from './measurement';
import { forRange } from './pace';

async function loadNode(api: AdminClient, index: number) {
  const create = (path: string, object: object) => api.request('POST', `${path}?fieldManager=lab`, object);
  await create('/api/v1/nodes', nodeObject(index));
  await create(SOCKET_TABLES_PATH, tableObject(index));
  await create(leasesPath(NAMESPACE), leaseObject(index));
  for (const pod of ordinaryPodObjects(index)) await create('/api/v1/namespaces/default/pods', pod);
  for (const pod of hostPodObjects(index)) {
    const path = '/api/v1/namespaces/kube-system/pods';
    await create(path, pod);
    await api.patch(`${path}/${pod.metadata.name}/status`, { status: pod.status });
  }
}

/** Fills a folder with the etcd data of a cluster, growing a smaller one if given. */
export async function loadCluster(
  folder: string,
  size: number,
  progress: Progress,
  base?: { folder: string; size: number },
) {
  if (base) cpSync(base.folder, folder, { recursive: true });
  const plane = new ControlPlane({});
  symlinkSync(folder, join(plane.folder, 'etcd'));
  try {
    await plane.start();
    for (const service of serviceObjects()) await plane.api.apply(service);
    await forRange(base?.size ?? 0, size, async (index) => {
      await loadNode(plane.api, index);
      progress(`loading node ${count(index + 1)} of ${count(size)}`);
    });
  } finally {
    await plane.stop();
  }
}
