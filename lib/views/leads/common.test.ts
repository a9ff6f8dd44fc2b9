import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  DETECTOR,
  HEALTHY,
  KUBELET_SOCKETS,
  kubeNode,
  live,
  pod,
  PROXY,
  PROXY_METRICS,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { snapshotOf } from '@/lib/views/snapshot.fixture';
import { logChanceOf } from './chance';
import { commonOf } from './common';

const TAKEN = [...KUBELET_SOCKETS, PROXY_METRICS, socket('127.0.0.1:10256', DETECTOR)];
const NPD = 'registry.k8s.io/node-problem-detector/node-problem-detector';

function running(image, revision?) {
  const plain = pod('node-problem-detector', [], { revision });
  return [{ ...plain, containers: [{ ...plain.containers[0], image }] }];
}

/** The first `faulty` nodes have lost kube-proxy's port. */
function fleet(size, faulty, describe) {
  const views = Array.from({ length: size }, (_, index) => {
    const { node, pool, ...rest } = describe(index < faulty, index);
    const name = `n-${index}`;
    return live(index < faulty ? TAKEN : HEALTHY, {
      name,
      node: kubeNode({ name, ...node }),
      instances: [PROXY],
      ...rest,
    });
  });
  const snapshot = snapshotOf(views);
  for (const [index, row] of snapshot.rows.entries()) row.pool = describe(index < faulty, index).pool ?? 'general';
  return snapshot;
}
const leadsOf = (snapshot) => commonOf(snapshot, snapshot.findings.find(({ kind }) => kind === 'port-conflict').group);
const textsOf = async (...input) => (await leadsOf(fleet(...input))).map(({ text }) => text);

test('four nodes of 14 share a pod image, a node image and a kernel', async () => {
  const leads = await leadsOf(
    fleet(14, 4, (faulty, index) => ({
      node: {
        osImage: faulty ? 'Ubuntu 24.04' : 'Ubuntu 22.04',
        kernelVersion: faulty ? '6.8.0' : '5.15.0',
        kubeletVersion: 'v1.34.3',
        providerId: `aws:///eu-west-1a/i-${index}`,
        bootId: `boot-${index}`,
        labels: { hostname: `n-${index}`, zone: 'abc'[index % 3] },
      },
      pods: faulty ? running(`${NPD}:v0.8.21`, 'new') : running(`${NPD}:v0.8.20`, 'old'),
    })),
  );
  expect(leads.map(({ text }) => text)).toEqual([
    '4 of 4 run node-problem-detector v0.8.21; 0 of 10 healthy nodes do',
    '4 of 4 run OS image Ubuntu 24.04; 0 of 10 healthy nodes do',
    '4 of 4 run kernel 6.8.0; 0 of 10 healthy nodes do',
  ]);
  expect(leads[0]).toMatchObject({
    attribute: 'image',
    value: `${NPD}:v0.8.21`,
    faulty: 4,
    healthy: 0,
    workload: 'apps/node-problem-detector',
  });
});

test.each([
  [
    'a revision with the same image',
    (faulty) => ({ pods: running('npd:1', faulty ? 'b' : 'a') }),
    'run revision b of apps/node-problem-detector',
  ],
  ['a pod that only they run', (faulty) => ({ pods: faulty ? running('npd:1') : [] }), 'run npd 1'],
  [
    'a tag that two registries have',
    (faulty) => ({ pods: running(faulty ? 'mirror:5000/npd:1' : 'npd:1') }),
    'run mirror:5000/npd:1',
  ],
  [
    'a provider',
    (faulty, index) => ({ node: { providerId: `${faulty ? 'metal' : 'aws'}://${index}` } }),
    'run on metal',
  ],
  ['a label', (faulty) => ({ node: { labels: faulty ? { spot: 'true' } : {} } }), 'carry the label spot=true'],
  ['a missing label', (faulty) => ({ node: { labels: faulty ? {} : { tuned: '' } } }), 'lack the label tuned'],
])('%s is a lead', async (_, describe, words) => {
  expect(await textsOf(14, 4, describe)).toEqual([`4 of 4 ${words}; 0 of 10 healthy nodes do`]);
});

const newKernel = (faulty) => ({ node: { kernelVersion: faulty ? '6.8' : '5.15' } });

test('too few nodes, or none that is healthy, give no lead', async () => {
  expect(await textsOf(4, 1, newKernel)).toEqual([]);
  expect(await textsOf(6, 6, newKernel)).toEqual([]);
});

test("one node's kernel is a lead in a large fleet, and its own name is not", async () => {
  const describe = (faulty, index) => ({ node: { ...newKernel(faulty).node, labels: { hostname: `n-${index}` } } });
  expect(await textsOf(80, 1, describe)).toEqual(['1 of 1 runs kernel 6.8; 0 of 79 healthy nodes do']);
});

test('what is not known of a node does not count as different', async () => {
  const onlyFaulty = (faulty) => ({
    sight: 'capture',
    ...(faulty && { node: { kernelVersion: '6.8', labels: { a: 'b' } }, pods: running('npd:1') }),
  });
  expect(await textsOf(14, 4, onlyFaulty)).toEqual([]);
  const twoSilent = (faulty, index) => (index > 11 ? { ...newKernel(true), sight: 'stale' } : newKernel(faulty));
  expect(await textsOf(14, 4, twoSilent)).toEqual(['4 of 4 run kernel 6.8; 0 of 8 healthy nodes do']);
});

test('peers are asked first, and other pools where a whole pool has the cause', async () => {
  const inPools = (cause) => (_, index) => ({
    pool: index < 14 ? 'edge' : 'general',
    node: { ...newKernel(cause(index)).node, osImage: index < 14 ? 'Flatcar' : 'Ubuntu' },
  });
  expect(
    await leadsOf(
      fleet(
        40,
        4,
        inPools((index) => index < 4),
      ),
    ),
  ).toMatchObject([{ value: '6.8', healthyTotal: 10, among: 'pool' }]);
  expect(
    await leadsOf(
      fleet(
        40,
        12,
        inPools(() => false),
      ),
    ),
  ).toMatchObject([{ value: 'Flatcar', healthy: 2, among: 'cluster' }]);
});

test("the chance is Fisher's, also where it is too small for a number", () => {
  expect(Math.exp(logChanceOf({ faulty: 4, healthy: 0, faultyTotal: 4, healthyTotal: 10 }))).toBeCloseTo(1 / 1001, 9);
  expect(Math.exp(logChanceOf({ faulty: 3, healthy: 1, faultyTotal: 4, healthyTotal: 4 }))).toBeCloseTo(17 / 70, 9);
  const large = (healthy) => logChanceOf({ faulty: 4000, healthy, faultyTotal: 4000, healthyTotal: 1000 });
  expect(large(0)).toBeLessThan(large(1));
});

/** Fleets whose 50 labels, of two to six values, and whose software have nothing to do with the fault. */
function* randomFleets(size, faulty, count, plant = (_facts, _faulty) => {}) {
  const base = fleet(size, faulty, (_, index) => ({ pool: size > 14 ? `pool-${index % 6}` : undefined }));
  for (let state of fc.sample(fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 2 })), { seed: size, numRuns: count })) {
    const pick = (values) => String(Math.floor(((state = (state * 48271) % (2 ** 31 - 1)) / 2 ** 31) * values));
    const facts = base.rows.map(({ name }, index) => {
      const labels = Object.fromEntries(Array.from({ length: 50 }, (_, key) => [`l${key}`, pick(2 + (key % 5))]));
      const pods = ['a', 'b', 'c'].map((workload) => ({ workload, images: [`${workload}:${pick(3)}`] }));
      const own = { labels, pods, kernelVersion: pick(3), osImage: pick(2), kubeletVersion: pick(2) };
      plant(own, index < faulty);
      return [name, own];
    });
    yield {
      ...base,
      rows: [...base.rows],
      visitFacts: async (visit) => facts.forEach(([name, own]) => visit(name, own)),
    };
  }
}

test.each([
  [14, 4],
  [40, 2],
  [60, 12],
])('among %i nodes, %i random faults get a lead less than once in twenty', async (size, faulty) => {
  let led = 0;
  for (const snapshot of randomFleets(size, faulty, 300)) if ((await leadsOf(snapshot)).length) led++;
  expect(led).toBeLessThan(300 / 20);
});

test.each([
  ['kernelVersion', 14, 4, (facts, faulty) => faulty && (facts.kernelVersion = 'planted')],
  ['label:l7', 30, 5, (facts, faulty) => faulty && (facts.labels.l7 = 'planted')],
  ['image', 60, 12, (facts, faulty) => (faulty || facts.labels.l4 === '0') && facts.pods[0].images.push('planted')],
])('a planted %s comes before 50 random labels, among %i nodes', async (attribute, size, faulty, plant) => {
  for (const snapshot of randomFleets(size, faulty, 40, plant))
    expect((await leadsOf(snapshot))[0]).toMatchObject({ attribute, value: 'planted', faulty });
});
