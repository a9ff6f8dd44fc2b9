import { describe, expect, test } from 'vitest';
import {
  catalog,
  crashing,
  HEALTHY,
  KUBELET_SOCKETS,
  kubeNode,
  pod,
  proc,
  PROXY,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { toTime } from '@/lib/model/primitives';
import { trimDaemonSet } from '@/lib/objects/daemon-set';
import { ClusterState } from './cluster-state';
import { REMEMBERED_MS } from './pool-memory';

const CALICO = proc('calico-node', 60);
const WITH = { listeners: [...HEALTHY, socket('127.0.0.1:9099', CALICO)], instances: [PROXY, CALICO] };
const WITHOUT = { listeners: HEALTHY, instances: [PROXY] };
const NAMES = Array.from({ length: 10 }, (_, index) => `n${index}`);

const daemonSet = (spec, status) =>
  trimDaemonSet({
    metadata: { name: 'calico-node', namespace: 'apps' },
    spec: { template: { spec: { hostNetwork: true, containers: [{ name: 'calico-node' }], ...spec } } },
    status,
  });
const calicoPod = (node, rest) => pod('calico-node', [], { name: `calico-node-${node}`, node, ...rest });
const waiting = (node, reason) =>
  calicoPod(node, {
    phase: 'Pending',
    containers: [{ name: 'calico-node', running: false, ready: false, restarts: 0, reason }],
  });

function startPool(spec = WITH, names = NAMES, restored = []) {
  const state = new ClusterState({ catalog, graceMs: 30_000, silentAfterMs: Infinity });
  let clock = Date.UTC(2026, 2, 2);
  const apply = (kind, key, value) => state.apply({ kind, key, value }, clock, false);
  const pool = {
    state,
    publish: (nodes, spec) => nodes.forEach((node) => apply('table', node, { node, spec })),
    pods: (nodes, make) => nodes.forEach((node) => apply('pod', node, make?.(node))),
    declare: (value) => apply('daemonSet', 'apps/calico-node', value),
    add(name, spec, rest) {
      apply('node', name, kubeNode({ name, ...rest }));
      pool.publish([name], spec);
    },
    now: () => toTime(clock),
    /** The nodes with an open finding after so many more seconds. */
    after(seconds) {
      for (const step of [500, seconds * 1000, 500]) {
        clock += step;
        Array.from(state.updateSteps('c', () => clock, { seesLeases: true }));
      }
      return state
        .findings()
        .flatMap(({ node, state }) => (state === 'open' ? node : []))
        .sort();
    },
  };
  state.restore(restored);
  for (const name of names) pool.add(name, spec);
  pool.after(0);
  return pool;
}

describe('a fault that spreads stays', () => {
  test.each([6, 10])('on %i of 10 nodes, by what the pool ran', (count) => {
    const pool = startPool();
    pool.publish(NAMES.slice(0, count), WITHOUT);
    expect(pool.after(31)).toEqual(NAMES.slice(0, count));
    expect(pool.state.findings()[0].summary).toContain('most nodes of its pool ran it until recently');
  });

  test('where every node loses a static kube-proxy beside Calico', () => {
    const pool = startPool();
    pool.publish(NAMES, { listeners: [...KUBELET_SOCKETS, WITH.listeners.at(-1)], instances: [CALICO] });
    expect(pool.after(31)).toEqual(NAMES);
  });

  test('across a restart, and for a day', () => {
    const before = startPool();
    before.publish(NAMES, WITHOUT);
    before.after(31);
    const pool = startPool(WITHOUT, NAMES, before.state.findings());
    expect(pool.after(31)).toEqual(NAMES);
    expect(pool.after(REMEMBERED_MS / 1000)).toEqual([]);
  });

  test('for as long as a DaemonSet covers the node, though Portlight never saw it run', () => {
    const pool = startPool(WITHOUT, []);
    pool.declare(daemonSet({ nodeSelector: { cni: 'calico' } }));
    pool.add('covered', WITHOUT, { labels: { cni: 'calico' } });
    pool.add('other', WITHOUT);
    pool.add('tainted', WITHOUT, { labels: { cni: 'calico' }, taints: [{ key: 'gpu', effect: 'NoSchedule' }] });
    expect(pool.after((2 * REMEMBERED_MS) / 1000)).toEqual(['covered']);
    expect(pool.state.findings()[0].summary).toContain('DaemonSet apps/calico-node covers this node');
  });

  test('by its crashing pods, where DaemonSets cannot be read', () => {
    const pool = startPool(WITHOUT);
    pool.pods(NAMES, (node) => crashing(calicoPod(node)));
    expect(pool.after(31)).toEqual(NAMES);
  });

  test("while the pods' status has yet to learn of it", () => {
    const pool = startPool();
    pool.declare(daemonSet());
    pool.pods(NAMES, calicoPod);
    pool.publish(NAMES, WITHOUT);
    expect(pool.after(31)).toEqual(NAMES);
  });

  test.each([
    ['ImagePullBackOff', 31],
    ['ContainerCreating', 121],
  ])('where a rollout is stuck in %s for %i s', (reason, seconds) => {
    const pool = startPool();
    pool.declare(daemonSet());
    pool.pods(['n0'], (node) => waiting(node, reason));
    pool.publish(['n0'], WITHOUT);
    expect(pool.after(seconds)).toEqual(['n0']);
  });
});

describe('stays quiet', () => {
  test('in a rollout that leaves nodes without it for 90 s', () => {
    const pool = startPool();
    pool.declare(daemonSet({}, { desiredNumberScheduled: 10, updatedNumberScheduled: 2 }));
    pool.pods(NAMES.slice(0, 3), (node) => calicoPod(node, { terminating: true }));
    pool.pods(NAMES.slice(3, 6), (node) => waiting(node, 'PodInitializing'));
    pool.publish(NAMES.slice(0, 7), WITHOUT);
    expect(pool.after(90)).toEqual([]);
  });

  test('on a new node', () => {
    const pool = startPool();
    pool.declare(daemonSet());
    pool.add('new', WITHOUT, { createdAt: pool.now() });
    expect(pool.after(110)).toEqual([]);
    expect(pool.after(20)).toEqual(['new']);
  });

  test('while a deleted DaemonSet leaves the pool, and afterwards', () => {
    const pool = startPool();
    pool.declare(daemonSet());
    pool.after(1);
    pool.declare(undefined);
    for (const gone of [2, 7, 10]) {
      pool.publish(NAMES.slice(0, gone), WITHOUT);
      expect(pool.after(60)).toEqual([]);
    }
    expect(pool.after(REMEMBERED_MS / 1000)).toEqual([]);
  });

  test('once a DaemonSet is taken off the pool by its selector', () => {
    const pool = startPool();
    pool.declare(daemonSet());
    pool.after(1);
    pool.declare(daemonSet({ nodeSelector: { retired: 'yes' } }));
    pool.publish(NAMES, WITHOUT);
    expect(pool.after(60)).toEqual([]);
  });

  test("once a DaemonSet's pods are gone, where DaemonSets cannot be read", () => {
    const pool = startPool();
    pool.pods(NAMES, calicoPod);
    pool.after(1);
    pool.pods(NAMES);
    pool.publish(NAMES, WITHOUT);
    expect(pool.after(60)).toEqual([]);
  });

  test('where a running pod has a process that the catalog does not know', () => {
    const pool = startPool(WITHOUT);
    pool.declare(daemonSet());
    pool.pods(NAMES, calicoPod);
    expect(pool.after(60)).toEqual([]);
  });

  test('where the two odd nodes of a pool were the first to report', () => {
    const pool = startPool(WITH, ['a', 'b']);
    for (const name of NAMES) pool.add(name, WITHOUT);
    expect(pool.after(60)).toEqual([]);
  });

  test('once Cilium has taken over from a static kube-proxy', () => {
    const cilium = proc('cilium-agent', 70);
    const pool = startPool({ listeners: HEALTHY, instances: [PROXY, cilium] });
    pool.publish(NAMES, { listeners: KUBELET_SOCKETS, instances: [cilium] });
    expect(pool.after(60)).toEqual([]);
  });
});
