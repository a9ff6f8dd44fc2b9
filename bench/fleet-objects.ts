// The benchmark's cluster, as a function of a node's number, so that every run loads the same one.
import { createHash } from 'node:crypto';
import { NAMESPACE } from '@/e2e/lab/control-plane';

export const POOLS = ['general', 'compute', 'memory', 'ingress', 'batch'];
export const HOST_PODS = { 'kube-proxy': 10256, 'calico-node': 9099, 'node-exporter': 9100 };
export type HostPod = keyof typeof HOST_PODS;
const PODS_PER_NODE = 10;

export const digest = (...parts: unknown[]) => createHash('sha256').update(parts.join()).digest('hex');
export const poolOf = (index: number) => POOLS[index % POOLS.length]!;
export const addressOf = (index: number) => `10.${100 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`;
export const nodeName = (index: number) => `ip-${addressOf(index).replaceAll('.', '-')}.${poolOf(index)}.internal`;

/** The API server picks a pod's UID, so cgroups carry this one, which the pod states as a static pod's mirror does. */
export const hostPodIds = (index: number, name: HostPod) => ({
  uid: digest(index, name).slice(0, 32),
  containerId: digest(index, name, 'container'),
});

export const nodeObject = (index: number) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: {
    name: nodeName(index),
    labels: {
      'kubernetes.io/hostname': nodeName(index),
      'kubernetes.io/os': 'linux',
      'kubernetes.io/arch': 'amd64',
      'karpenter.sh/nodepool': poolOf(index),
      'node.kubernetes.io/instance-type': 'm6i.2xlarge',
      'topology.kubernetes.io/region': 'eu-west-1',
      'topology.kubernetes.io/zone': `eu-west-1${'abc'[index % 3]}`,
    },
  },
  status: {
    addresses: [{ type: 'InternalIP', address: addressOf(index) }],
    capacity: { cpu: '8', memory: '32Gi', pods: '110' },
    conditions: [{ type: 'Ready', status: 'True', reason: 'KubeletReady' }],
    nodeInfo: { kubeletVersion: 'v1.34.3', operatingSystem: 'linux', architecture: 'amd64' },
  },
});

function pod(index: number, namespace: string, name: string, containerPort: number) {
  const container = {
    name,
    image: `registry.example/${name}:1.0`,
    env: ['REGION', 'LOG_LEVEL', 'UPSTREAM'].map((variable) => ({ name: variable, value: `${variable}-of-${name}` })),
    ports: [{ name: 'http', containerPort }],
    readinessProbe: { httpGet: { port: 'http', path: '/healthz' } },
    resources: { requests: { cpu: '100m', memory: '128Mi' } },
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `${name}-${index}`, namespace, labels: { app: name } },
    spec: { nodeName: nodeName(index), containers: [container] },
  };
}

export const hostPodObjects = (index: number) =>
  Object.entries(HOST_PODS).map(([name, port]) => {
    const { metadata, spec, ...type } = pod(index, 'kube-system', name, port);
    const { uid, containerId } = hostPodIds(index, name as HostPod);
    const running = { name, ready: true, state: { running: {} }, containerID: `containerd://${containerId}` };
    return {
      ...type,
      metadata: { ...metadata, annotations: { 'kubernetes.io/config.hash': uid } },
      spec: { ...spec, hostNetwork: true },
      status: { phase: 'Running', containerStatuses: [running] },
    };
  });

export const ordinaryPodObjects = (index: number) =>
  Array.from({ length: PODS_PER_NODE - Object.keys(HOST_PODS).length }, (_, app) =>
    pod(index, 'default', `app-${app}`, 8080),
  );

export const serviceObjects = () =>
  Array.from({ length: 20 }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: `service-${index}`, namespace: 'default' },
    spec: { type: 'NodePort', ports: [{ port: 80, nodePort: 30100 + index }] },
  }));

export const leaseObject = (index: number) => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  metadata: { name: nodeName(index), namespace: NAMESPACE },
  spec: {
    holderIdentity: nodeName(index),
    leaseDurationSeconds: 90,
    renewTime: new Date().toISOString().replace('Z', '000Z'),
  },
});
