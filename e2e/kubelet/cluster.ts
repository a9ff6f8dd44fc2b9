import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { NODE_API_SERVER } from '@/e2e/lab/bridge';
import type { ControlPlane } from '@/e2e/lab/control-plane';
import { startLab } from '@/e2e/lab/lab';
import { startProgram } from '@/e2e/lab/program';
import { kubernetesProgram, startKubelet } from './kubelet';

export const NODE = 'worker';

const CONTROLLERS =
  'daemonset,deployment,replicaset,serviceaccount,root-ca-cert-publisher,persistentvolume-binder,nodelifecycle';

function startControllers({ kubeconfig, certificateFile, folder }: ControlPlane) {
  const common = [`--kubeconfig=${kubeconfig}`, '--secure-port=0', '--leader-elect=false'];
  const own = [
    `--controllers=${CONTROLLERS}`,
    `--root-ca-file=${certificateFile}`,
    `--flex-volume-plugin-dir=${folder}/flex`,
  ];
  return [
    startProgram(kubernetesProgram('kube-controller-manager'), [...common, ...own]),
    startProgram(kubernetesProgram('kube-scheduler'), common),
  ];
}

/** What a cluster brings with it: the API server's endpoint, which in the lab is a relay, and a volume to claim. */
async function furnish({ api }: ControlPlane, volume: string) {
  const { hostname, port } = new URL(NODE_API_SERVER);
  await api.apply({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { name: 'kubernetes' },
    addressType: 'IPv4',
    endpoints: [{ addresses: [hostname] }],
    ports: [{ name: 'https', port: Number(port) }],
  });
  mkdirSync(volume);
  const here = { key: 'kubernetes.io/hostname', operator: 'In', values: [NODE] };
  await api.apply({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: 'local' },
    spec: {
      capacity: { storage: '10Gi' },
      accessModes: ['ReadWriteOnce'],
      local: { path: volume },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [here] }] } },
    },
  });
}

/** A cluster of one node that runs real pods. */
export async function startCluster(folder: string, images: string[]) {
  const user = { name: `system:node:${NODE}`, token: randomUUID(), groups: ['system:nodes'] };
  const flags = ['--enable-admission-plugins=NodeRestriction'];
  const lab = await startLab({ crd: false, controllers: true, users: [user], flags });
  const { plane } = lab;
  const node = await lab.addNode(NODE);
  // kubelet registers its own.
  await plane.api.delete(node.object);
  await furnish(plane, join(folder, 'volume'));

  const controllers = startControllers(plane);
  const kubeconfig = plane.writeKubeconfig({ token: user.token, server: NODE_API_SERVER });
  const kubelet = await startKubelet(node, { folder, kubeconfig, images });
  const stop = () => Promise.all([...controllers.map((program) => program.kill()), lab.stop()]);
  return { plane, node, kubelet, stop };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
