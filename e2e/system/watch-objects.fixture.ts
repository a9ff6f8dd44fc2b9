import { NAMESPACE } from '@/e2e/lab/control-plane';
import { API_GROUP, API_VERSION } from '@/lib/model/kubernetes-names';

const verbs = ['list', 'watch'];

/** The least that the server needs. */
export const VIEWER_RULES = [
  { apiGroups: [''], resources: ['nodes', 'pods', 'services', 'events'], verbs },
  { apiGroups: [API_GROUP], resources: ['sockettables'], verbs },
  { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs },
  { apiGroups: [''], resources: ['namespaces'], resourceNames: ['kube-system'], verbs: ['get'] },
];

export const nodeObject = (name: string) => ({ apiVersion: 'v1', kind: 'Node', metadata: { name } });

/** A healthy node, on which `app` holds the given ports. */
export function tableObject(name: string, appPorts: number[] = []) {
  const kubelet = { pid: 10, name: 'kubelet' };
  const proxy = { pid: 20, name: 'kube-proxy' };
  const listener = (port: number, owner: object) => ({ protocol: 'tcp', address: '::', port, owners: [owner] });
  const listeners = [
    ...[10248, 10250].map((port) => listener(port, kubelet)),
    ...[10249, 10256].map((port) => listener(port, proxy)),
    ...appPorts.map((port) => listener(port, { pid: 30, name: 'app' })),
  ];
  const spec = { listeners, instances: [kubelet, proxy] };
  return { apiVersion: API_VERSION, kind: 'SocketTable', metadata: { name }, spec };
}

export const leaseObject = (name: string) => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  metadata: { name, namespace: NAMESPACE },
  spec: { holderIdentity: name, renewTime: new Date().toISOString().replace('Z', '000Z') },
});

export const podObject = (name: string, spec: object, namespace = 'default') => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, namespace },
  spec: { containers: [{ name: 'main', image: 'app' }], ...spec },
});
