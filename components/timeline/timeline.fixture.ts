import type { NodeTimeline } from '@/lib/model/timeline';

export const at = (epochMs: number) => new Date(epochMs).toISOString();
export const between = (from: number, to?: number) => ({ from: at(from), to: to === undefined ? null : at(to) });
export const tcp = (port: number) => ({ protocol: 'tcp' as const, port });

export const RANGE = { from: 0, to: 100 };

/** kube-proxy is replaced at 40 and doubled from 50 to 60; the agent is silent from 70 to 80. */
export const nodeTimeline = (changes: Partial<NodeTimeline> = {}): NodeTimeline => ({
  node: 'worker-1',
  from: at(RANGE.from),
  to: at(RANGE.to),
  gaps: [{ ...between(70, 80), cause: 'agent' }],
  lives: [between(0)],
  intervals: [
    { ...tcp(22), ...between(0), owners: [{ name: 'sshd', pid: 7 }] },
    { ...tcp(10256), ...between(0, 40), owners: [{ name: 'kube-proxy', pid: 11 }], probe: 'failing' },
    { ...tcp(10256), ...between(40), owners: [{ name: 'kube-proxy', pid: 12 }], probe: 'healthy' },
    { ...tcp(41000), ...between(0, 30), owners: [], random: true },
    { ...tcp(42000), ...between(20), owners: [], random: true },
  ],
  findings: [
    {
      ...between(50, 60),
      id: 'f1',
      kind: 'duplicate-owner',
      severity: 'critical',
      title: 'kube-proxy runs twice',
      summary: 'Pids 12 and 13.',
      ports: [tcp(10249), tcp(10256)],
    },
  ],
  events: [],
  ...changes,
});
