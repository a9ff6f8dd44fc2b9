import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { NODE_API_SERVER } from '@/e2e/lab/bridge';
import type { LabNode } from '@/e2e/lab/node';
import { run } from '@/e2e/lab/program';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { SCAN_DEFAULTS } from '@/lib/scan/defaults';
import { SANDBOX_IMAGE } from './base-images';
import type { Buildah } from './buildah';
import { startClusterWithoutKubelet } from './cluster';
import { startKubelet } from './kubelet';
import { OPEN_KUBELET, startLogRoute } from './log-route';

/** Debian's static BusyBox, laid out as the stock image is and under its name. */
async function buildBusyBox(buildah: Buildah) {
  const image = `docker.io/library/${SCAN_DEFAULTS.image}`;
  async function fill(root: string) {
    cpSync(tool('busybox'), join(root, 'bin/busybox'), { dereference: true });
    for (const applet of (await run(tool('busybox'), ['--list'])).trim().split('\n'))
      if (applet !== 'busybox') symlinkSync('busybox', join(root, 'bin', applet));
  }
  await buildah.fromScratch(image, fill, 'ENV PATH=/bin');
  return buildah.archive(image);
}

/** Two nodes with real kubelets, and nothing of Portlight's. `peer` stays healthy. */
export async function startBareCluster(folder: string, buildah: Buildah) {
  mkdirSync(folder);
  const images = [await buildah.archive(SANDBOX_IMAGE, folder), await buildBusyBox(buildah)];
  const nodes: LabNode[] = [];
  const cluster = await startClusterWithoutKubelet([startLogRoute(folder, nodes).flag]);
  const { lab, plane, node } = cluster;
  const peer = await lab.addNode('peer');
  await plane.api.delete(peer.object);
  nodes.push(node, peer);

  const start = (on: LabNode, kubeconfig: string) =>
    startKubelet(on, { folder: join(folder, on.name), kubeconfig, images, settings: OPEN_KUBELET });
  const [kubelet] = await Promise.all([
    start(node, cluster.kubeletKubeconfig),
    start(peer, plane.writeKubeconfig({ server: NODE_API_SERVER })),
    peer.startKubeProxy(),
  ]);
  type Node = { status: { conditions: { type: string; status: string }[] } };
  const isReady = ({ status }: Node) =>
    status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True');
  await waitFor(
    'two ready nodes',
    async () => (await plane.api.get<{ items: Node[] }>('/api/v1/nodes')).items.filter(isReady).length === 2,
  );
  await waitFor('the default service account', () =>
    plane.api.get('/api/v1/namespaces/default/serviceaccounts/default'),
  );
  return { ...cluster, peer, kubelet };
}

export type BareCluster = Awaited<ReturnType<typeof startBareCluster>>;
