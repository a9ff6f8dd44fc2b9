// A fleet of 14 in which a new node image and a new node-problem-detector reach four nodes, and take kube-proxy's port there.
import { HEALTHY, KUBELET_SOCKETS, proc, PROXY, PROXY_METRICS, socket } from '@/lib/diagnosis/node.fixture';
import type { KubeObject } from './admin-client';
import { hostNetworkPod, nodeObject, podCgroup } from './objects';

export const FLEET = Array.from({ length: 14 }, (_, index) => `web-${index + 1}`);
export const UPGRADED = ['web-2', 'web-3', 'web-10', 'web-11'];

/** A node's Node, pod and SocketTable, before the change or after it. */
export function rolloutObjects(name: string, upgraded: boolean): KubeObject[] {
  const versions = upgraded
    ? { osImage: 'Ubuntu 24.04.1 LTS', kernelVersion: '6.8.0-1021-aws' }
    : { osImage: 'Ubuntu 22.04.5 LTS', kernelVersion: '5.15.0-1051-aws' };
  const nodeInfo = {
    ...versions,
    containerRuntimeVersion: 'containerd://1.7.24',
    bootID: `${name}-boot-${Number(upgraded)}`,
  };
  const node = nodeObject(name, `192.0.2.${FLEET.indexOf(name) + 1}`, { pool: 'web', nodeInfo });
  const image = `registry.k8s.io/node-problem-detector:${upgraded ? 'v0.8.21' : 'v0.8.20'}`;
  const pod = { name: `detector-${name}`, node: name, container: 'node-problem-detector', image };
  // The API server picks a pod's UID, so the cgroup is told by its container's id alone.
  const detector = proc('node-problem-de', 300, { cgroup: podCgroup(pod, '').replace(/^.*\//, '/system.slice/') });
  const listeners = upgraded
    ? [...KUBELET_SOCKETS, PROXY_METRICS, socket('127.0.0.1:10256', detector)]
    : [...HEALTHY, socket('127.0.0.1:20256', detector)];
  const spec = { listeners, instances: [PROXY, detector] };
  return [
    node,
    hostNetworkPod(pod),
    { apiVersion: 'portlight.dev/v1alpha1', kind: 'SocketTable', metadata: { name }, spec },
  ];
}

/** What `kubectl get nodes,pods,sockettables -A -o json` prints after the change. */
export const rolloutDump = () =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'List',
    items: FLEET.flatMap((name) => rolloutObjects(name, UPGRADED.includes(name))),
  });
