import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from './admin-client';
import type { ControlPlane } from './control-plane';

export type SeenPod = KubeObject & { spec: { nodeName: string; containers: [{ command: string[] }] } };
/** What becomes of a pod on a node: the log of its success, or another status. */
export type Fate = (pod: SeenPod) => Promise<string | object> | string | object;

/** Stands in for the kubelets of the nodes that it is given: it reports their pods' status, and serves their logs. */
export async function startStandInKubelet(plane: ControlPlane) {
  const fates = new Map<string, Fate>();
  const logs = new Map<string, string>();
  const seen = new Map<string, SeenPod>();
  const tls = { cert: readFileSync(plane.certificateFile), key: readFileSync(join(plane.folder, 'apiserver.key')) };
  const server = createServer(tls, (request, response) => response.end(logs.get(request.url!.split('/')[3]!)));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  async function take(pod: SeenPod) {
    const { name, namespace } = pod.metadata;
    seen.set(name, pod);
    const fate = await fates.get(pod.spec.nodeName)!(pod);
    if (typeof fate === 'string') logs.set(name, fate);
    const status = typeof fate === 'string' ? { phase: 'Succeeded' } : fate;
    await plane.api.patch(`/api/v1/namespaces/${namespace}/pods/${name}/status`, { status }).catch(() => {});
  }
  const kubelet = {
    seen,
    /** The most pods that existed at once. */
    mostAtOnce: 0,
    /** The API server then asks for the node's logs here, or at `port`. */
    async serve(node: string, fate: Fate, port = (server.address() as AddressInfo).port) {
      fates.set(node, fate);
      const status = {
        addresses: [{ type: 'Hostname', address: '127.0.0.1' }],
        daemonEndpoints: { kubeletEndpoint: { Port: port } },
      };
      await plane.api.patch(`/api/v1/nodes/${node}/status`, { status });
    },
    async stop() {
      server.close().closeAllConnections();
      await polling;
    },
  };
  const polling = (async () => {
    for (; server.listening; await sleep(100)) {
      const { items } = await plane.api.get<{ items: SeenPod[] }>('/api/v1/pods?labelSelector=portlight.dev/scan');
      kubelet.mostAtOnce = Math.max(kubelet.mostAtOnce, items.length);
      for (const pod of items) if (fates.has(pod.spec.nodeName) && !seen.has(pod.metadata.name)) void take(pod);
    }
  })();
  return kubelet;
}
