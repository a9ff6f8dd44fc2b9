import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FINDING_KINDS, findingSchema } from '@/lib/model/finding';
import {
  bindError,
  crashing,
  DETECTOR,
  diagnose,
  inPod,
  inUnit,
  KUBELET,
  live,
  pod,
  probe,
  proc,
  PROXY,
  proxyReply,
  service,
  socket,
} from './node.fixture';

const PROCESSES = [
  KUBELET,
  PROXY,
  DETECTOR,
  proc('kube-proxy', 900),
  proc('nginx', 20),
  proc('cilium-agent', 60),
  proc('k3s-agent', 61),
  proc('node_exporter', 62, inUnit('exporter.service')),
  proc('legacyd', 77),
];
const PODS = [
  crashing(pod('webhook', [10250, 80])),
  crashing(pod('node-exporter', [9100])),
  pod('edge', [80]),
  pod('gateway', [80], { hostNetwork: false }),
];
const PROBES = [
  probe(10256, '/healthz', { status: 200, text: 'ok' }),
  probe(10256, '/livez', proxyReply(503)),
  probe(10248, '/healthz', { error: 'timeout' }),
];
const services = [service(31400), { ...service(31555, { via: 'health-check' }), name: 'back' }];

const endpoints = fc
  .tuple(
    fc.constantFrom('[::]', '0.0.0.0', '127.0.0.1'),
    fc.constantFrom(80, 9100, 10248, 10249, 10250, 10256, 31400, 31555),
  )
  .map((parts) => parts.join(':'));
const nodes = fc.record({
  sight: fc.constantFrom('live', 'capture', 'stale'),
  listeners: fc
    .uniqueArray(fc.tuple(endpoints, fc.subarray(PROCESSES, { maxLength: 2 })), { selector: ([at]) => at })
    .map((rows) => rows.map(([at, owners]) => socket(at, ...owners))),
  instances: fc.subarray(PROCESSES),
  pods: fc.subarray(PODS),
  probes: fc.subarray(PROBES),
  errors: fc.array(
    fc
      .tuple(
        endpoints,
        fc.constantFrom(undefined, 'kube-proxy', 'nginx'),
        fc.constantFrom('address-in-use', 'permission-denied'),
      )
      .map(([at, program, cause]) => bindError(at, { program, cause })),
    { maxLength: 4 },
  ),
});
const clusters = fc.array(nodes, { minLength: 1, maxLength: 4 });
const SEEDED = { seed: 10256, numRuns: 150 };

const run = (cluster, order = (items) => items) =>
  diagnose(
    order(
      cluster.map(({ sight, listeners, ...lists }, index) =>
        live(order(listeners.map((listener) => ({ ...listener, owners: order(listener.owners) }))), {
          name: `node-${index}`,
          sight,
          ...Object.fromEntries(Object.entries(lists).map(([key, items]) => [key, order(items)])),
        }),
      ),
    ),
    { services: order(services) },
  );

it('does not depend on the order of any input', () => {
  fc.assert(
    fc.property(clusters, fc.integer(), (cluster, seed) => {
      const shuffle = (items) =>
        fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed, numRuns: 1 })[0];
      expect(run(cluster, shuffle)).toEqual(run(cluster));
    }),
    SEEDED,
  );
});

it('gives whole findings with unique ids, and titles that nodes can share', () => {
  fc.assert(
    fc.property(clusters, (cluster) => {
      const findings = run(cluster);
      expect(new Set(findings.map(({ id }) => id)).size).toBe(findings.length);
      for (const finding of findings) {
        const { title, summary, remedy, evidence } = findingSchema.parse(finding);
        expect(title).not.toMatch(/pid|node-\d|-x1/);
        expect([title, summary, remedy, ...evidence.map(({ text }) => text)].join()).not.toMatch(/undefined|\[object/);
        expect(evidence).not.toEqual([]);
      }
    }),
    SEEDED,
  );
});

it('keeps its text and evidence short on a huge node', () => {
  const copies = Array.from({ length: 5000 }, (_, index) => socket(index + 1, proc('kube-proxy', index + 2)));
  const [{ ports, ...finding }] = diagnose(live(copies));
  expect(ports).toHaveLength(5000);
  expect(JSON.stringify(finding).length).toBeLessThan(5000);
});

it('has a row and a section of the manual for each kind', () => {
  const manual = readFileSync(new URL('../../docs/findings.md', import.meta.url), 'utf8');
  expect([...manual.matchAll(/^\| \[`(.+?)`\]/gm)].map(([, kind]) => kind)).toEqual(FINDING_KINDS);
  expect([...manual.matchAll(/^## `(.+)`$/gm)].map(([, kind]) => kind)).toEqual(FINDING_KINDS);
});

it("finds a pod's own socket among a thousand on its port, and says that it compared only some", () => {
  const pods = Array.from({ length: 1000 }, (_, index) => pod(`${index}-web`, [8080]));
  const sockets = pods.map((each, index) => socket(8080, proc('web', index + 2, inPod(each))));
  const findings = diagnose(live(sockets, { pods: [...pods, crashing(pod('late', [8080]))] }));
  expect(findings).toMatchObject([{ kind: 'port-conflict', subject: 'apps/late' }]);
  expect(findings[0].evidence[0].text).toBe('Over 50 sockets are on tcp/8080, and not all were compared');
});

it('gives one fault one group on every node, and another holder another group', () => {
  const on = (name, holder) =>
    live([socket(8400, proc(holder, 9, inUnit('host.service')))], {
      name,
      pods: [crashing(pod('probe', [8400], { name: `probe-${name}-x7k2p`, node: name, workload: undefined }))],
    });
  const [a, b, c] = diagnose([on('a', 'backupd'), on('b', 'backupd'), on('c', 'legacyd')]);
  expect([a.subject, b.subject]).toEqual(['apps/probe-a-x7k2p', 'apps/probe-b-x7k2p']);
  expect([b.group, b.title]).toEqual([a.group, 'probe wants port 8400, which backupd holds']);
  expect(c.group).not.toBe(a.group);
});
