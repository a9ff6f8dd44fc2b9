import { expect, it } from 'vitest';
import { trimNode } from './node';

it('keeps what diagnosis needs, and no annotation', () => {
  const node = trimNode({
    metadata: {
      name: 'a',
      uid: 'u',
      creationTimestamp: new Date('2026-03-02T09:30:00Z'),
      labels: { pool: 'web', spot: true },
      annotations: { token: 'hunter2' },
    },
    spec: { unschedulable: true, taints: [{ key: 'gpu', effect: 'NoSchedule' }] },
    status: {
      addresses: [
        { type: 'InternalIP', address: 'fd00:0:0::7' },
        { type: 'Hostname', address: 'a' },
      ],
      conditions: [{ type: 'Ready', status: 'Unknown' }],
      nodeInfo: { kubeletVersion: 'v1.34.3' },
    },
  });
  expect(node).toEqual({
    name: 'a',
    uid: 'u',
    createdAt: '2026-03-02T09:30:00.000Z',
    labels: { pool: 'web', spot: 'true' },
    taints: [{ key: 'gpu', effect: 'NoSchedule' }],
    addresses: ['fd00::7'],
    ready: false,
    cordoned: true,
    leaving: false,
    platform: 'linux',
    kubeletVersion: 'v1.34.3',
  });
});

it.each([
  [{ metadata: { labels: { 'kubernetes.io/os': 'windows' } } }, 'windows'],
  [{ status: { nodeInfo: { operatingSystem: 'windows' } } }, 'windows'],
  [{ metadata: { labels: { type: 'virtual-kubelet', 'kubernetes.io/os': 'linux' } } }, 'virtual'],
  [{ metadata: { labels: { 'eks.amazonaws.com/compute-type': 'fargate' } } }, 'virtual'],
  [{ spec: { taints: [{ key: 'virtual-kubelet.io/provider' }] } }, 'virtual'],
])('tells the platform of %j', (raw, platform) => {
  expect(trimNode(raw).platform).toBe(platform);
});

it.each([
  { metadata: { deletionTimestamp: '2026-03-02T09:30:00Z' } },
  { spec: { taints: [{ key: 'ToBeDeletedByClusterAutoscaler' }] } },
  { spec: { taints: [{ key: 'karpenter.sh/disrupted' }] } },
])('knows that %j is leaving', (raw) => {
  expect(trimNode(raw).leaving).toBe(true);
});
