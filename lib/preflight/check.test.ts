import { describe, expect, test } from 'vitest';
import {
  catalog,
  HEALTHY,
  inPod,
  inUnit,
  kubeNode,
  live,
  pod,
  proc,
  PROXY,
  service,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { check, cutView } from './check';
import { readManifests } from './manifests/read-manifests';

const node = (name, sockets = [], { labels = {}, taints = [], cordoned = false, ...rest } = {}) =>
  live([...HEALTHY, ...sockets], { name, node: kubeNode({ name, labels, taints, cordoned }), ...rest });

const podSpec = (port, spec) => ({
  hostNetwork: true,
  containers: [{ name: 'main', ports: [{ containerPort: port }] }],
  ...spec,
});
const workload = (kind, name, spec) => ({ kind, metadata: { name, namespace: 'apps' }, spec: { template: { spec } } });
const daemonSet = (port, spec, name = 'agent') => workload('DaemonSet', name, podSpec(port, spec));
const withPort = (port, hostNetwork = true) =>
  daemonSet(0, { hostNetwork, containers: [{ name: 'main', ports: [port] }] });
const serviceManifest = (spec, name = 'new') => ({ kind: 'Service', metadata: { name, namespace: 'shop' }, spec });

function run(objects, views, rest) {
  const manifests = readManifests([{ name: 'all.json', bytes: Buffer.from(JSON.stringify([objects].flat())) }]);
  return check({ manifests }, { views, services: [], ...rest }, catalog);
}
const hits = (...input) => run(...input).findings.map(({ node, kind }) => `${node} ${kind}`);

const DAEMON = proc('backupd', 90, inUnit('backupd.service'));

test('a collision names the holder, the side to move and free ports', () => {
  const { findings } = run(daemonSet(10256), [node('a', [socket('udp 10260', DAEMON)])]);
  expect(findings).toMatchObject([
    { node: 'a', kind: 'port-conflict', move: 'claimant', suggestions: [10261, 10262, 10264] },
  ]);
  expect(findings[0].summary).toContain('kube-proxy (pid 500)');
});

test('suggestions skip the NodePort and ephemeral ranges', () => {
  const [{ suggestions }] = run(daemonSet(29998), [
    node('a', [socket(29998, DAEMON)], { ephemeralRange: { from: 32768, to: 62000 } }),
  ]).findings;
  expect(suggestions).toEqual([29999, 62001, 62002]);
});

describe('ports', () => {
  const views = [node('a', [socket('127.0.0.1:8400', DAEMON)]), node('b')];
  test.each([
    ['a host-network port', withPort({ containerPort: 8400 }), ['a port-conflict']],
    ['a hostPort', withPort({ containerPort: 80, hostPort: 8400, hostIP: '127.0.0.1' }, false), ['a shadowed-port']],
    ['a hostPort that may leave loopback alone', withPort({ containerPort: 80, hostPort: 8400 }, false), []],
    ["a port in the pod's own network", withPort({ containerPort: 8400 }, false), []],
    ['another protocol', withPort({ containerPort: 8400, protocol: 'UDP' }), []],
    ['another address', withPort({ containerPort: 8400, hostIP: '192.0.2.10' }), []],
    [
      'a probe',
      daemonSet(0, { containers: [{ name: 'main', livenessProbe: { httpGet: { port: 8400 } } }] }),
      ['a port-conflict'],
    ],
    ['a Pod', { kind: 'Pod', metadata: { name: 'p' }, spec: podSpec(8400) }, ['a port-conflict']],
    [
      'a CronJob',
      { kind: 'CronJob', metadata: { name: 'c' }, spec: { jobTemplate: workload('Job', '', podSpec(8400)) } },
      ['a port-conflict'],
    ],
    ...['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController', 'Job', 'Rollout'].map((kind) => [
      `a ${kind}`,
      workload(kind, 'w', podSpec(8400)),
      ['a port-conflict'],
    ]),
  ])('%s', (_, manifest, expected) => expect(hits(manifest, views)).toEqual(expected));
});

describe('placement', () => {
  const views = [
    node('plain', [], { labels: { pool: 'web', cores: '4' } }),
    node('gpu', [], {
      labels: { pool: 'gpu', cores: '64' },
      taints: [{ key: 'gpu', value: 'yes', effect: 'NoSchedule' }],
    }),
    node('cordoned', [], { cordoned: true }),
    node('sick', [], {
      labels: { pool: 'web' },
      taints: [{ key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' }],
    }),
  ];
  const terms = (...nodeSelectorTerms) => ({
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
  });
  const anywhere = [{ operator: 'Exists' }];
  test.each([
    [{}, ['plain', 'cordoned', 'sick']],
    [{ nodeSelector: { pool: 'web' } }, ['plain', 'sick']],
    [{ nodeSelector: { pool: 'gpu' }, tolerations: [{ key: 'gpu', value: 'no' }] }, []],
    [{ nodeSelector: { pool: 'gpu' }, tolerations: [{ key: 'gpu', value: 'yes', effect: 'NoSchedule' }] }, ['gpu']],
    [{ nodeName: 'gpu' }, ['gpu']],
    [
      {
        tolerations: anywhere,
        affinity: terms({ matchExpressions: [{ key: 'pool', operator: 'NotIn', values: ['web'] }] }),
      },
      ['gpu', 'cordoned'],
    ],
    [
      {
        tolerations: anywhere,
        affinity: terms(
          { matchExpressions: [{ key: 'cores', operator: 'Gt', values: ['8'] }] },
          { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['sick'] }] },
        ),
      },
      ['gpu', 'sick'],
    ],
  ])('%j', (spec, nodes) => expect(run(daemonSet(10256, spec), views).findings.map(({ node }) => node)).toEqual(nodes));

  test('only a DaemonSet lands on a cordoned node', () => {
    expect(hits(workload('Deployment', 'w', podSpec(10256)), views)).toEqual([
      'plain port-conflict',
      'sick port-conflict',
    ]);
  });
});

describe('installed workloads', () => {
  const running = pod('agent', [8400]);
  const installed = (holder) => [node('a', [socket(8400, holder)], { pods: [running] })];
  const own = proc('main', 90, inPod(running));

  test('a workload does not collide with its running version', () => {
    expect(hits(daemonSet(8400), installed(own))).toEqual([]);
    expect(hits({ ...daemonSet(8400), metadata: { name: 'agent' } }, installed(own))).toEqual([]);
  });
  test('it does with a host daemon that has its port', () =>
    expect(hits(daemonSet(8400), installed(DAEMON))).toEqual(['a port-conflict']));
  test('a namesake in another namespace is a rival', () => {
    expect(hits({ ...daemonSet(8400), metadata: { name: 'agent', namespace: 'other' } }, installed(own))).toEqual([
      'a port-conflict',
    ]);
  });
  test('a port that another manifest gives up is free', () => {
    expect(hits([daemonSet(8401), daemonSet(8400, {}, 'heir')], installed(own))).toEqual([]);
  });
  test('a hostPort without a socket is in the way', () => {
    expect(hits(daemonSet(80), [node('a', [], { pods: [pod('gateway', [80], { hostNetwork: false })] })])).toEqual([
      'a port-conflict',
    ]);
  });
  test('manifests collide with each other only where both run', () => {
    const views = [node('a', [], { labels: { pool: 'web' } }), node('b')];
    const { findings } = run(
      [daemonSet(8400, { nodeSelector: { pool: 'web' } }), daemonSet(8400, {}, 'second')],
      views,
    );
    expect(findings).toMatchObject([
      { node: 'a', title: 'DaemonSet apps/second would collide with DaemonSet apps/agent on port 8400' },
    ]);
  });
});

describe('Services', () => {
  const views = [node('a', [socket(31400, DAEMON), socket(31555, PROXY)]), node('b')];
  const services = [service(31555, { via: 'health-check' })];
  const nodePort = (number, protocol) => ({ ports: [{ port: 80, nodePort: number, protocol }] });
  test.each([
    ['a NodePort over a listener', serviceManifest(nodePort(31400)), ['a shadowed-port']],
    ['a health check on a listener', serviceManifest({ healthCheckNodePort: 31400 }), ['a port-conflict']],
    ['an allocated number, in any protocol', serviceManifest(nodePort(31555, 'UDP')), ['null port-conflict']],
    ['its own running version', serviceManifest({ healthCheckNodePort: 31555 }, 'front'), []],
    [
      "a node's address",
      serviceManifest({ externalIPs: ['192.0.2.10'], ports: [{ port: 31400 }] }),
      ['a shadowed-port'],
    ],
    ['a foreign address', serviceManifest({ externalIPs: ['192.0.2.99'], ports: [{ port: 31400 }] }), []],
    [
      'two manifests',
      [serviceManifest(nodePort(30001)), serviceManifest(nodePort(30001), 'next')],
      ['null port-conflict'],
    ],
    [
      'a workload under a NodePort',
      [serviceManifest(nodePort(30001)), daemonSet(30001)],
      ['a shadowed-port', 'b shadowed-port'],
    ],
    [
      'a NodePort over a workload',
      [daemonSet(30001), serviceManifest(nodePort(30001))],
      ['a shadowed-port', 'b shadowed-port'],
    ],
  ])('%s', (_, manifests, expected) => expect(hits(manifests, views, { services })).toEqual(expected));
});

test('target nodes without fresh data are unchecked, and others are not mentioned', () => {
  const labels = { pool: 'web' };
  const views = [
    node('fresh', [], { labels }),
    node('stale', [], { labels, sight: 'stale' }),
    node('bare', [], { labels, sight: 'no-agent', spec: undefined }),
    node('cut', [], { labels, omitted: { listeners: 9 } }),
    node('elsewhere', [], { sight: 'stale' }),
  ];
  const manifest = daemonSet(8400, { nodeSelector: labels });
  expect(run(manifest, views)).toMatchObject({ findings: [], unchecked: ['bare', 'cut', 'stale'] });
  expect(run(manifest, views, { problem: 'lost' })).toMatchObject({
    problem: 'lost',
    unchecked: ['bare', 'cut', 'fresh', 'stale'],
  });
});

test('an answer too large to list gives each manifest its share, and counts the rest', () => {
  const views = Array.from({ length: 210 }, (_, index) => node(`n${index}`));
  const manifests = Array.from({ length: 61 }, (_, index) => daemonSet(8400, {}, `agent-${index}`));
  const { findings, omitted, checked } = run(manifests, views);
  expect(findings.length + omitted).toBe(60 * 210);
  expect(findings).toHaveLength(60 * 167);
  expect(checked.map(({ collisions }) => collisions)).toEqual([0, ...Array(60).fill(210)]);
});

test('a view that was cut down for the check gives the same answer', () => {
  const views = [node('a', [socket(8400, DAEMON), socket('udp 8401', DAEMON)])];
  const cut = views.map((view) => cutView(view, new Set([8400])));
  expect(cut[0].listeners).toHaveLength(1);
  expect(run(daemonSet(8400), cut)).toEqual(run(daemonSet(8400), views));
});
