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
  'daemonset,deployment,replicaset,serviceaccount,root-ca-cert-publisher,persistentvolume-binder,nodelifecycle,job,ttl-after-finished,garbagecollector';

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

/** The API server's endpoint, which in the lab is a relay. */
async function addEndpoint({ api }: ControlPlane) {
  const { hostname, port } = new URL(NODE_API_SERVER);
  await api.apply({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { name: 'kubernetes' },
    addressType: 'IPv4',
    endpoints: [{ addresses: [hostname] }],
    ports: [{ name: 'https', port: Number(port) }],
  });
}

async function addVolume({ api }: ControlPlane, volume: string) {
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

/** All that real pods take but kubelet, and the lab node for it to run on. */
export async function startClusterWithoutKubelet(apiServerFlags: string[] = []) {
  const user = { name: `system:node:${NODE}`, token: randomUUID(), groups: ['system:nodes'] };
  const flags = ['--enable-admission-plugins=NodeRestriction', ...apiServerFlags];
  const lab = await startLab({ crd: false, controllers: true, users: [user], flags });
  const { plane } = lab;
  const node = await lab.addNode(NODE);
  // kubelet registers its own.
  await plane.api.delete(node.object);
  await addEndpoint(plane);

  const controllers = startControllers(plane);
  const kubeletKubeconfig = plane.writeKubeconfig({ token: user.token, server: NODE_API_SERVER });
  const stop = () => Promise.all([...controllers.map((program) => program.kill()), lab.stop()]);
  return { lab, plane, node, kubeletKubeconfig, stop };
}

/** A cluster of one node that runs real pods. */
export async function startCluster(folder: string, images: string[]) {
  const cluster = await startClusterWithoutKubelet();
  await addVolume(cluster.plane, join(folder, 'volume'));
  const kubelet = await startKubelet(cluster.node, { folder, kubeconfig: cluster.kubeletKubeconfig, images });
  return { ...cluster, kubelet };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
