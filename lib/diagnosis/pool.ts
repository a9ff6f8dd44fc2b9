import type { Labels } from '@/lib/model/names';
import type { Listener, NodeView, Owner } from '@/lib/model/node-view';

const POOL_LABELS = [
  'karpenter.sh/nodepool',
  'karpenter.sh/provisioner-name',
  'eks.amazonaws.com/nodegroup',
  'alpha.eksctl.io/nodegroup-name',
  'cloud.google.com/gke-nodepool',
  'kubernetes.azure.com/agentpool',
  'agentpool',
  'kops.k8s.io/instancegroup',
];
/** EKS gives these nodes another pod network than the EC2 nodes of their cluster. */
const COMPUTE_TYPE = 'eks.amazonaws.com/compute-type';
const ROLE_PREFIX = 'node-role.kubernetes.io/';
const ROLE_LABEL = 'kubernetes.io/role';
const ROLE_ALIASES = new Map([
  ['master', 'control-plane'],
  ['controlplane', 'control-plane'],
  ['node', 'worker'],
]);
const CONTROL_PLANE = new Set<string | undefined>([
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'etcd',
]);
/** The secure ports of kube-controller-manager and kube-scheduler, which show the role of k3s and of unnamed owners. */
const CONTROL_PLANE_PORTS = new Set([10257, 10259]);

/** The name that a node shares with its peers: its pool label, else its role and operating system. */
export function poolOf(view: NodeView, poolLabel?: string): string {
  const labels = new Map(Object.entries(view.node?.labels ?? {}));
  const pool = [poolLabel ?? '', ...POOL_LABELS].map((label) => labels.get(label)).find(Boolean);
  const hybrid = labels.get(COMPUTE_TYPE) === 'hybrid' && 'hybrid';
  return pool ?? `${hybrid || labelledRole(labels) || apparentRole(view)}/${view.node?.platform ?? 'linux'}`;
}

/** Those of a node's labels that decide its pool. Undefined without a Node object. */
export function poolLabelsOf({ node }: NodeView, poolLabel?: string): Labels | undefined {
  const keys = [poolLabel, ...POOL_LABELS, COMPUTE_TYPE, ROLE_LABEL];
  const decides = (key: string) => keys.includes(key) || key.startsWith(ROLE_PREFIX);
  return node && Object.fromEntries(Object.entries(node.labels).filter(([key]) => decides(key)));
}

function labelledRole(labels: Map<string, string>): string {
  const roles = [...labels.keys()]
    .filter((key) => key.startsWith(ROLE_PREFIX))
    .map((key) => key.slice(ROLE_PREFIX.length));
  const named = [...roles, labels.get(ROLE_LABEL) ?? ''].filter(Boolean);
  return [...new Set(named.map((role) => ROLE_ALIASES.get(role) ?? role))].sort().join('+');
}

function apparentRole({ listeners, instances, node }: NodeView): string {
  const controls = ({ component }: Owner) => CONTROL_PLANE.has(component);
  // AKS has containerd serve its metrics on 10257.
  const onTheirPort = ({ port, owners }: Listener) =>
    CONTROL_PLANE_PORTS.has(port) && !owners.some(({ component }) => component === 'containerd');
  if (!instances.some(controls) && !listeners.some((each) => onTheirPort(each) || each.owners.some(controls)))
    return 'worker';
  // A k0s controller is no Node, and runs no kubelet, unless it was told to be a worker too.
  const runs = (name: string) => listeners.some(({ owners }) => owners.some(({ component }) => component === name));
  return !node && runs('k0s') && !runs('kubelet') ? 'controller' : 'control-plane';
}
