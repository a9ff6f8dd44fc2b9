import { createHash } from 'node:crypto';
import type { KubeObject } from './admin-client';

export type NodeDescription = {
  labels?: Record<string, string>;
  /** Portlight compares a node only with others of its pool. */
  pool?: string;
  ready?: boolean;
  kubeletVersion?: string;
  /** More fields of `status.nodeInfo`. */
  nodeInfo?: Record<string, string>;
};

const readyCondition = (ready: boolean) => ({
  type: 'Ready',
  status: ready ? 'True' : 'False',
  reason: ready ? 'KubeletReady' : 'KubeletNotReady',
});

export function nodeObject(name: string, address: string, description: NodeDescription): KubeObject {
  const { labels, pool, ready = true, kubeletVersion = 'v1.34.3' } = description;
  const usual = { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux', 'kops.k8s.io/instancegroup': pool };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { ...usual, ...labels } },
    status: {
      addresses: [{ type: 'InternalIP', address }],
      conditions: [readyCondition(ready)],
      nodeInfo: { operatingSystem: 'linux', kubeletVersion, ...description.nodeInfo },
    },
  };
}

export type PodDescription = {
  name: string;
  namespace?: string;
  node: string;
  container: string;
  image?: string;
  ports?: number[];
  /** Each restart gives the container a new id. */
  restarts?: number;
  /** By default a DaemonSet named after the container. */
  owner?: { kind: string; name: string };
};

const containerId = ({ node, name, restarts = 0 }: PodDescription) =>
  createHash('sha256').update(`${node}/${name}/${restarts}`).digest('hex');

/** A running pod on the host's network, as a kubelet would report it. */
export function hostNetworkPod(pod: PodDescription): KubeObject {
  const { name, namespace = 'kube-system', node, container, ports = [], restarts = 0 } = pod;
  const owner = pod.owner ?? { kind: 'DaemonSet', name: container };
  const image = pod.image ?? `${container}:lab`;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name,
      namespace,
      ownerReferences: [
        { apiVersion: owner.kind === 'Node' ? 'v1' : 'apps/v1', ...owner, uid: owner.name, controller: true },
      ],
    },
    spec: {
      nodeName: node,
      hostNetwork: true,
      containers: [{ name: container, image, ports: ports.map((containerPort) => ({ containerPort })) }],
    },
    status: {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: 'True' }],
      containerStatuses: [
        {
          name: container,
          image,
          imageID: '',
          containerID: `containerd://${containerId(pod)}`,
          ready: true,
          restartCount: restarts,
          state: { running: {} },
        },
      ],
    },
  };
}

/** Where the systemd cgroup driver puts the pod's container. */
export function podCgroup(pod: PodDescription, uid: string): string {
  const slice = `kubepods-burstable-pod${uid.replaceAll('-', '_')}.slice`;
  return `/kubepods.slice/kubepods-burstable.slice/${slice}/cri-containerd-${containerId(pod)}.scope`;
}

export function nodePortService(namespace: string, name: string, nodePort: number): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace },
    spec: { type: 'NodePort', ports: [{ port: 80, nodePort }] },
  };
}
