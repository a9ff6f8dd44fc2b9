import { describe, expect, it } from 'vitest';
import { podPortsOf, trimPod } from './pod';

const hostPod = ({ metadata = {}, spec = {}, status = {} } = {}) =>
  trimPod({
    metadata: { name: 'p', namespace: 'n', ...metadata },
    spec: { hostNetwork: true, containers: [{ name: 'main' }], ...spec },
    status,
  });
const brief = (spec) =>
  podPortsOf(spec).map((port) => `${port.via} ${port.hostIP ?? ''}:${port.port}/${port.protocol}`);

describe('ports', () => {
  const container = {
    name: 'main',
    ports: [
      { name: 'health', containerPort: 8080 },
      { containerPort: 53, hostPort: '53', protocol: 'UDP', hostIP: '169.254.20.10' },
    ],
    livenessProbe: { httpGet: { port: 'health', host: 'localhost' } },
    readinessProbe: { grpc: { port: 9000 } },
    startupProbe: { exec: { command: ['curl', 'localhost:7000'] } },
  };

  it("are only hostPorts on a pod's own network", () => {
    expect(brief({ containers: [container] })).toEqual(['host-port 169.254.20.10:53/udp']);
  });

  it("are all container ports and network probes on the host's", () => {
    expect(brief({ hostNetwork: true, containers: [container] })).toEqual([
      'container-port :8080/tcp',
      'container-port 169.254.20.10:53/udp',
      'probe 127.0.0.1:8080/tcp',
      'probe :9000/tcp',
    ]);
  });

  it("include a sidecar's, but not those of an init container that ends", () => {
    const initContainers = [
      { name: 'setup', ports: [{ hostPort: 81 }] },
      { name: 'mesh', restartPolicy: 'Always', ports: [{ hostPort: 82 }] },
    ];
    expect(brief({ initContainers })).toEqual(['host-port :82/tcp']);
  });
});

it('drops a pod that takes nothing from its node, or has finished', () => {
  expect(hostPod({ spec: { hostNetwork: false } })).toBeUndefined();
  expect(hostPod({ status: { phase: 'Succeeded' } })).toBeUndefined();
  expect(hostPod({ status: { phase: 'Failed' } })).toBeUndefined();
});

it('keeps no environment, command line, annotation or termination message', () => {
  const pod = hostPod({
    metadata: { annotations: { note: 'hunter2' }, labels: { note: 'hunter2' } },
    spec: { containers: [{ name: 'main', args: ['hunter2'], env: [{ name: 'KEY', value: 'hunter2' }] }] },
    status: { containerStatuses: [{ name: 'main', state: { terminated: { reason: 'Error', message: 'hunter2' } } }] },
  });
  expect(pod.containers[0].reason).toBe('Error');
  expect(JSON.stringify(pod)).not.toContain('hunter2');
});

it('lists lasting containers, and passing ones while they run', () => {
  const pod = hostPod({
    status: {
      containerStatuses: [
        {
          name: 'main',
          containerID: 'cri-o://aa',
          restartCount: 4,
          state: { waiting: { reason: 'CrashLoopBackOff' } },
        },
      ],
      initContainerStatuses: [{ name: 'setup', containerID: 'cri-o://bb', state: { terminated: {} } }],
      ephemeralContainerStatuses: [{ name: 'debug', containerID: 'cri-o://cc', state: { running: {} } }],
    },
  });
  expect(pod.containers).toEqual([
    { name: 'main', id: 'aa', running: false, ready: false, restarts: 4, reason: 'CrashLoopBackOff' },
    { name: 'debug', id: 'cc', running: true, ready: false, restarts: 0 },
  ]);
});

it("resolves a ReplicaSet to its Deployment, and a mirror pod to the kubelet's UID", () => {
  const replica = {
    labels: { 'pod-template-hash': '5d8f' },
    ownerReferences: [{ kind: 'ReplicaSet', name: 'edge-5d8f' }],
  };
  expect(hostPod({ metadata: replica }).workload).toEqual({ kind: 'Deployment', name: 'edge' });
  const mirror = {
    annotations: { 'kubernetes.io/config.mirror': 'f00d' },
    ownerReferences: [{ kind: 'Node', name: 'a' }],
  };
  expect(hostPod({ metadata: mirror })).toMatchObject({ staticUid: 'f00d', workload: undefined });
});

it('says where a pending pod may go, and why it cannot', () => {
  const term = { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['a'] }] };
  const pending = (...nodeSelectorTerms) =>
    hostPod({
      spec: {
        nodeSelector: { pool: 'web' },
        affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
      },
      status: { conditions: [{ type: 'PodScheduled', reason: 'Unschedulable', message: 'no free ports' }] },
    });
  expect(pending(term)).toMatchObject({ pinnedTo: 'a', nodeSelector: { pool: 'web' }, unschedulable: 'no free ports' });
  expect(pending(term, { matchExpressions: [] }).pinnedTo).toBeUndefined();
});
