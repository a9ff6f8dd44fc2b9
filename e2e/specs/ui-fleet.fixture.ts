// A fleet as `kubectl get nodes,sockettables -o json` prints it. Imported, it needs neither root nor a cluster.
import type { APIRequestContext } from '@playwright/test';
import type { Socket } from '@/lib/model/socket-table';

export const socket = (port: number, name: string, pid: number, address = '::'): Socket => ({
  protocol: 'tcp',
  address,
  port,
  owners: [{ name, pid }],
});

const SYSTEM = [socket(22, 'sshd', 410), socket(10250, 'kubelet', 700), socket(10248, 'kubelet', 700, '127.0.0.1')];
const KUBE_PROXY = [socket(10256, 'kube-proxy', 812), socket(10249, 'kube-proxy', 812, '127.0.0.1')];

export type NodeSketch = {
  name: string;
  pool?: string;
  extra?: Socket[];
  secondProxy?: boolean;
  agent?: false;
  /** A port that a host-network pod lists. */
  declares?: number;
};

function objectsOf({ name, pool = 'web', extra = [], secondProxy, agent, declares }: NodeSketch): object[] {
  const labels = { 'kubernetes.io/os': 'linux', 'karpenter.sh/nodepool': pool, pool };
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name, labels } };
  const instances = [
    { name: 'kubelet', pid: 700, ppid: 1 },
    ...(secondProxy ? [812, 20417] : [812]).map((pid) => ({ name: 'kube-proxy', pid, ppid: 1 })),
  ];
  const spec = { listeners: [...SYSTEM, ...KUBE_PROXY, ...extra], instances };
  const table = { apiVersion: 'portlight.dev/v1alpha1', kind: 'SocketTable', metadata: { name }, spec };
  const containers = [{ name: 'relay', ports: [{ containerPort: declares }] }];
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `relay-${name}` },
    spec: { nodeName: name, hostNetwork: true, containers },
  };
  return [node, ...(agent === false ? [] : [table]), ...(declares ? [pod] : [])];
}

/** Gives the URL of the import's Fleet screen. */
export async function importFleet(request: APIRequestContext, origin: string, nodes: NodeSketch[]): Promise<string> {
  const buffer = Buffer.from(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: nodes.flatMap(objectsOf) }));
  const response = await request.post(`${origin}/api/v1/imports`, {
    headers: { origin },
    multipart: { files: { name: 'fleet.json', mimeType: 'application/json', buffer } },
  });
  if (!response.ok()) throw new Error(`The import was refused: ${await response.text()}`);
  return `${origin}/clusters/${(await response.json()).cluster}`;
}

/** web-1 runs kube-proxy twice, web-2 to web-4 are alike, and db-1 also runs a database. */
export const SMALL_FLEET: NodeSketch[] = [
  { name: 'web-1', secondProxy: true },
  ...[2, 3, 4].map((number) => ({ name: `web-${number}` })),
  { name: 'db-1', pool: 'db', extra: [socket(5432, 'postgres', 990)] },
];
