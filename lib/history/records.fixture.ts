import type { Finding } from '@/lib/model/finding';
import type { Frozen } from '@/lib/model/incident';
import type { Cell } from '@/lib/model/matrix';
import type { NodeView } from '@/lib/model/node-view';
import type { NodeEvent, Service } from '@/lib/model/objects';
import { canonicalJson, digestOf } from './database/encoding';
import type { ImportContent, NodeRecord } from './history';

export const START = Date.parse('2026-03-02T09:00:00Z');
/** Neither database stores these as they are. */
export const AWKWARD_TEXT = 'nul\0 lone\ud800 "quoted" \\u0000 100% Ünï\n🔌';

export type NodeSketch = Partial<Pick<NodeView, 'sight' | 'heardAt' | 'events'>> & {
  /** TCP ports, each with its holder's pid. */
  ports?: Record<number, number>;
  /** The verdict on 10256. */
  probe?: Cell['probe'];
  uid?: string;
  labels?: Record<string, string>;
  process?: string;
};

export function nodeRecord(name: string, sketch: NodeSketch = {}): NodeRecord {
  const { ports = { 10256: 100 }, uid = `uid-${name}`, labels = { pool: 'a' }, process = 'kube-proxy' } = sketch;
  const { sight = 'live', heardAt, events = [], probe } = sketch;
  const listeners = Object.entries(ports).map(([port, pid]) => ({
    protocol: 'tcp' as const,
    address: '::',
    port: Number(port),
    owners: [{ name: process, pid }],
  }));
  const all = listeners.map(({ protocol, port }): Cell => {
    return { protocol, port, state: 'owned', owners: [process], ...(probe && port === 10256 && { probe }) };
  });
  const cells = all.filter(({ port }) => port < 32768);
  const seen = { name, sight, ...(heardAt && { heardAt }) };
  return {
    view: {
      ...seen,
      node: { name, uid, labels, taints: [], addresses: [], cordoned: false, leaving: false, platform: 'linux' },
      complete: { tcp: true, udp: true, sctp: true, processes: true },
      listeners,
      instances: [],
      outbound: [],
      pods: [],
      events,
      bindErrors: [],
    },
    row: {
      ...seen,
      pool: 'a',
      partial: false,
      pattern: digestOf(canonicalJson(cells)),
      cells,
      randomCells: all.filter(({ port }) => port >= 32768),
    },
  };
}

export function finding(node: string | null, overrides: Partial<Finding> = {}): Finding {
  const kind = overrides.kind ?? 'duplicate-owner';
  return {
    id: `${kind}-${node}`,
    state: 'open',
    kind,
    severity: 'critical',
    node,
    subject: 'kube-proxy',
    group: kind,
    ports: [{ protocol: 'tcp', port: 10256 }],
    title: 'kube-proxy runs twice',
    summary: 'kube-proxy runs as pids 100 and 200.',
    remedy: 'Stop pid 100.',
    evidence: [{ type: 'process', text: 'kube-proxy, pid 200', pid: 200 }],
    ...overrides,
  };
}

export const nodeEvent = (count: number, overrides: Partial<NodeEvent> = {}): NodeEvent => ({
  id: 'event-1',
  object: { kind: 'Node', name: 'a' },
  warning: true,
  reason: 'FailedToStartProxierHealthcheck',
  message: 'listen tcp :10256: bind: address already in use',
  count,
  ...overrides,
});

export const service = (port: number): Service => ({
  namespace: 'shop',
  name: 'web',
  dualStack: false,
  ports: [{ protocol: 'tcp', port, via: 'node-port' }],
});

export const frozen = (findings = [finding('a')]): Frozen => ({
  asOf: new Date(START).toISOString(),
  findings,
  nodes: [],
  omittedNodes: 2,
  matrix: { columns: [], rows: [], groups: [], totalNodes: 2, shownNodes: 0, hiddenFindings: 0 },
  timelines: [],
});

export const newIncident = (title: string) => ({ title, cluster: 'prod', clusterKey: 'key', frozen: frozen() });

export const importContent = (process?: string): ImportContent => ({
  facts: { nodes: [nodeRecord('a', { sight: 'capture', process }).view], services: [service(30080)], pendingPods: [] },
  findings: [finding('a')],
  report: { read: [{ file: 'a.txt', format: 'ss', count: 1 }], notUnderstood: [], moreNotUnderstood: 0, unknowns: [] },
});

export const second = (seconds: number) => START + seconds * 1000;
export const time = (seconds: number) => new Date(second(seconds)).toISOString();
export const span = (from: number, to?: number) => ({ from: time(from), to: to === undefined ? null : time(to) });
