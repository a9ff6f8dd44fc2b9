// What a user might upload or check, at the sizes that cost the server most.
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import type { CheckRequest } from '@/lib/model/preflight';
import { nodeName } from './fleet-objects';
import { widespreadFaultOf } from './fleet-table';

const SS_HEADER = 'Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process';
/** With these, 64 MiB hold 5,000 nodes and nearly the most listeners that an import may have. */
const ROWS_A_NODE = 95;
const ROW_LENGTH = 139;

const range = (length: number) => Array.from({ length }, (_, index) => index);
const ssRow = (port: number, name: string, pid: number) =>
  `tcp   LISTEN 0      4096   0.0.0.0:${port} 0.0.0.0:* users:(("${name}",pid=${pid},fd=7))`;
const ssListing = (node: string, rows: string[]) => [`root@${node}:~# ss -lntup`, SS_HEADER, ...rows, ''].join('\n');

/** `ss` from each node, with a second kube-proxy on seven in ten. At 5,000 nodes it is just under the limit of 64 MiB. */
export function fleetListing(nodes: number): string {
  const listings = range(nodes).map((index) => {
    const pid = 500 + (index % 2000);
    const rows = [
      ssRow(10249, 'kube-proxy', pid),
      ssRow(10256, 'kube-proxy', widespreadFaultOf(index, 0) ? pid + 1 : pid),
      ...range(ROWS_A_NODE - 2).map((row) => ssRow(12_000 + row, `daemon-${row >> 2}`, pid + 2 + (row >> 2))),
    ];
    return ssListing(
      nodeName(index),
      rows.map((row) => row.padEnd(ROW_LENGTH)),
    );
  });
  const fits = Math.floor(MAX_INPUT_BYTES / listings.at(-1)!.length);
  return listings.slice(0, fits).join('');
}

/** One node on which as many pods as processes take port 8080. Half the pods use the host's network. */
export function crowdedPort(count: number): string {
  const pods = range(count).map((index) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `app${index}`, namespace: 'default', uid: `uid-${index}` },
    spec: {
      nodeName: 'crowded',
      hostNetwork: index % 2 === 0,
      containers: [{ name: 'app', ports: [{ containerPort: 8080, hostPort: 8080 }] }],
    },
    status: { phase: 'Running' },
  }));
  const rows = range(count).map((index) => ssRow(8080, `server${index}`, 1000 + index));
  return `${ssListing('crowded', rows)}$ kubectl get pods -o json\n${JSON.stringify({ kind: 'List', items: pods })}\n`;
}

/** Workloads that all want the same host ports, on every node. */
export const rivalWorkloads = (kind: string, count: number, ports: number): CheckRequest => ({
  manifests: range(count).map((index) => ({
    kind,
    namespace: 'default',
    name: `rival-${index}`,
    claims: range(ports).map((offset) => ({ protocol: 'tcp', port: 20_000 + offset, via: 'host-port' })),
    placement: {},
  })),
});
