import type { Lab } from '@/e2e/lab/lab';
import { nodePortService } from '@/e2e/lab/objects';
import { Machine, type Pool } from './machine';
import { CONTROL_PLANE, INGRESS, KUBERNETES, withReadOnlyPort } from './stand-ins';

export const POOLS = {
  controlPlane: {
    name: 'control-plane',
    proxy: '1.34',
    labels: { 'node-role.kubernetes.io/control-plane': '' },
    runs: [...KUBERNETES, ...CONTROL_PLANE],
  },
  general: { name: 'general', proxy: '1.34', runs: KUBERNETES },
  ingress: { name: 'ingress', proxy: '1.34', runs: [...KUBERNETES, ...INGRESS] },
  legacy: { name: 'legacy', proxy: '1.17', runs: KUBERNETES },
  burst: { name: 'burst', proxy: '1.34', runs: KUBERNETES },
} satisfies Record<string, Pool>;

/** The one node whose kubelet still has its read-only port. */
const OLD_KUBELET_CONFIG = 'general-05';

export type Fleet = Record<keyof typeof POOLS, Machine[]>;

export async function exposeService(lab: Lab, name: string, nodePort: number) {
  const { metadata } = await lab.plane.api.apply(nodePortService('shop', name, nodePort));
  // kube-proxy 1.17 opens a NodePort only once it has seen Endpoints, and no controller writes them here.
  await lab.plane.api.apply({ apiVersion: 'v1', kind: 'Endpoints', metadata: { name, namespace: metadata.namespace } });
}

function startPool(lab: Lab, pool: Pool, size: number): Promise<Machine[]> {
  return Promise.all(
    Array.from({ length: size }, async (_, index) => {
      const machine = await Machine.boot(lab, pool, index + 1);
      await machine.run(machine.node.name === OLD_KUBELET_CONFIG ? pool.runs.map(withReadOnlyPort) : pool.runs);
      await machine.startProxy();
      await machine.startAgent();
      return machine;
    }),
  );
}

export async function startHealthyFleet(lab: Lab): Promise<Fleet> {
  for (const name of ['monitoring', 'ingress', 'shop']) {
    await lab.plane.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  }
  await exposeService(lab, 'storefront', 30080);
  return {
    controlPlane: await startPool(lab, POOLS.controlPlane, 3),
    general: await startPool(lab, POOLS.general, 11),
    ingress: await startPool(lab, POOLS.ingress, 2),
    legacy: await startPool(lab, POOLS.legacy, 8),
    burst: await startPool(lab, POOLS.burst, 3),
  };
}
