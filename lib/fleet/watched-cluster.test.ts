import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Catalog } from '@/lib/catalog/catalog';
import { rule, web } from '@/lib/diagnosis/forwarding.fixture';
import {
  catalog,
  HEALTHY,
  KUBELET_SOCKETS,
  kubeNode,
  proc,
  PROXY,
  service,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { openHistory } from '@/lib/history/open';
import { toTime } from '@/lib/model/primitives';
import { inventory } from '@/lib/views/inventory';
import { nodeReports } from '@/lib/views/node-report';
import { portReport } from '@/lib/views/port-report';
import { select } from '@/lib/views/selection';
import { matrixOf } from '@/lib/views/snapshot.fixture';
import { AFFECTED_PER_UPDATE } from './node-records';
import { WatchedCluster } from './watched-cluster';

const START = Date.UTC(2026, 2, 2);
const CONNECTED = { state: 'connected', problems: [] };
const SPECS = {
  healthy: { listeners: HEALTHY, instances: [PROXY] },
  twice: { listeners: HEALTHY, instances: [PROXY, proc('kube-proxy', 777)] },
  without: { listeners: KUBELET_SOCKETS, instances: [] },
  backup: { listeners: [...HEALTHY, socket(30080, proc('backupd', 9))], instances: [PROXY] },
};

let clock, history, cluster, settings;
const now = () => clock;
const onError = (error) => expect.unreachable(String(error));

async function start() {
  settings = { catalog, graceMs: 30_000, silentAfterMs: 90_000 };
  cluster = new WatchedCluster({
    name: 'c',
    title: 'c',
    source: 'kubernetes',
    settings,
    history,
    now,
    onError,
  });
  cluster.identify('uid');
  await cluster.restoring;
}

async function open() {
  clock = START;
  history = await openHistory({ retentionMs: 3_600_000, now, onError });
  await start();
}

const publish = (node, spec) => cluster.apply({ kind: 'table', key: node, value: spec && { node, spec } });
const register = (name, rest) =>
  cluster.apply({ kind: 'node', key: name, value: kubeNode({ name, uid: name, ...rest }) });
const renew = (node, renewTime = toTime(clock), writtenAt = clock) =>
  cluster.apply({ kind: 'lease', key: node, value: { node, renewTime, writtenAt } });
const states = () => cluster.state.findings().map(({ node, kind, state }) => `${node} ${kind} ${state}`);

async function pass(seconds, beating = []) {
  for (const end = clock + seconds * 1000; clock < end;) {
    clock += 1000;
    for (const node of beating) renew(node);
    cluster.update();
    await history.flush();
  }
}

async function connect(specs) {
  for (const [name, spec] of Object.entries(specs)) {
    register(name);
    publish(name, spec);
    renew(name);
  }
  cluster.connection(CONNECTED);
  await pass(1);
}

beforeEach(open);
afterEach(() => history.close());

test('a new catalog is applied to every node, and findings that it leaves alone keep their age', async () => {
  const relay = proc('relayd', 70);
  const withRelay = { listeners: [...HEALTHY, socket(9000, relay)], instances: [PROXY, relay] };
  await connect({ a: withRelay, b: withRelay, c: SPECS.twice });
  await pass(30, ['a', 'b', 'c']);
  const [before] = cluster.state.findings();
  settings.catalog = new Catalog([
    ...catalog.components,
    { name: 'relayd', processes: ['relayd'], ports: [], expected: 'peers' },
  ]);
  await pass(1);
  expect(states().sort()).toEqual(['c duplicate-owner open', 'c missing-component pending']);
  expect(cluster.state.findings()).toContainEqual(before);
  settings.catalog = catalog;
  await pass(1);
  expect(cluster.state.findings()).toEqual([before]);
});

describe('grace', () => {
  test('a finding is pending, then open with the same id and age, then gone', async () => {
    await connect({ a: SPECS.twice });
    const [{ id, since }] = cluster.state.findings();
    await pass(29);
    expect(states()).toEqual(['a duplicate-owner pending']);
    await pass(1);
    expect(cluster.state.findings()).toMatchObject([{ id, since, state: 'open' }]);
    publish('a', SPECS.healthy);
    await pass(1);
    expect(states()).toEqual([]);
  });

  test('a new node has four graces to start its components', async () => {
    await connect({ a: SPECS.healthy });
    register('new', { createdAt: toTime(clock) });
    publish('new', SPECS.without);
    await pass(119, ['a', 'new']);
    expect(states()).toEqual(['new missing-component pending']);
    await pass(1, ['a', 'new']);
    expect(states()).toEqual(['new missing-component open']);
  });

  test("a peer's change reaches the nodes that it sets expectations for", async () => {
    await connect({ a: SPECS.without, b: SPECS.without });
    expect(states()).toEqual([]);
    publish('b', SPECS.healthy);
    await pass(1);
    expect(states()).toEqual(['a missing-component pending']);
  });

  test('a new Service reaches a large fleet over several updates, while a changed node does not wait', async () => {
    const names = Array.from({ length: AFFECTED_PER_UPDATE + 50 }, (_, index) => `n${index}`);
    await connect(Object.fromEntries(names.map((name) => [name, SPECS.backup])));
    cluster.apply({ kind: 'service', key: 'shop/front', value: service(30080) });
    publish(names.at(-1), SPECS.twice);
    await pass(1);
    expect(states()).toContain(`${names.at(-1)} duplicate-owner pending`);
    const shadowed = () => states().filter((state) => state.includes('shadowed-port'));
    expect(shadowed()).toHaveLength(AFFECTED_PER_UPDATE);
    await pass(1);
    expect(shadowed()).toHaveLength(names.length - 1);
  });

  test('a restart keeps a finding open, with its age', async () => {
    await connect({ a: SPECS.twice });
    await pass(31);
    const before = cluster.state.findings();
    cluster.connection({ state: 'lost', problems: [] });
    await start();
    await connect({ a: SPECS.twice });
    expect(cluster.state.findings()).toEqual(before);
  });
});

describe('an update in steps', () => {
  const fleetOf = (spec, size = 6) =>
    Object.fromEntries(Array.from({ length: size }, (_, index) => [`n${index}`, spec]));
  const shown = () => structuredClone([cluster.summary(), [...cluster.state.nodes()], cluster.state.findings()]);

  /** Takes all steps, which must show nothing before the last. `meanwhile` runs after the first. */
  function updateInSteps(meanwhile = () => {}) {
    const steps = cluster.updateSteps();
    let before = shown();
    let taken = 0;
    while (!steps.next().done) {
      expect(shown()).toEqual(before);
      if (taken++ > 0) continue;
      meanwhile();
      before = shown();
    }
    expect(taken).toBeGreaterThanOrEqual(6);
  }

  test('is not ready until the whole fleet is diagnosed', () => {
    for (const [name, spec] of Object.entries(fleetOf(SPECS.twice))) publish(name, spec);
    cluster.connection(CONNECTED);
    updateInSteps(() => expect(cluster.ready).toBe(false));
    expect([cluster.ready, states().length]).toEqual([true, 6]);
  });

  test('judges no node by peers that are half changed', async () => {
    await connect({ ...fleetOf(SPECS.without), n5: SPECS.healthy });
    await pass(31);
    const before = cluster.state.findings().filter(({ node }) => node !== 'n0');
    // Between these two changes, no node runs kube-proxy.
    publish('n5', SPECS.without);
    publish('n0', SPECS.healthy);
    for (const name of ['n1', 'n2', 'n3', 'n4']) register(name, { labels: { changed: 'yes' } });
    updateInSteps();
    expect(cluster.state.findings()).toMatchObject([...before, { node: 'n5', state: 'pending' }]);
  });

  test('leaves what arrives meanwhile to the next, and loses none of it', async () => {
    await connect(fleetOf(SPECS.healthy));
    for (const name of Object.keys(fleetOf())) publish(name, SPECS.backup);
    updateInSteps(() => ['n0', 'n5'].forEach((name) => publish(name, SPECS.twice)));
    expect(states()).toEqual([]);
    cluster.update();
    expect(states()).toEqual(['n0 duplicate-owner pending', 'n5 duplicate-owner pending']);
  });

  test('leaves a snapshot that is being read as it was', async () => {
    await connect({ a: SPECS.healthy });
    const snapshot = await cluster.snapshot();
    publish('a', SPECS.twice);
    cluster.update();
    expect(await snapshot.views(['a'])).toMatchObject([{ instances: [{ pid: PROXY.pid }] }]);
  });

  test('does not call a connection that was lost meanwhile connected', async () => {
    await connect(fleetOf(SPECS.healthy));
    for (const name of Object.keys(fleetOf())) publish(name, SPECS.twice);
    updateInSteps(() => cluster.connection({ state: 'lost', problems: [] }));
    expect(cluster.summary().connection.state).toBe('lost');
  });

  test('shows agents that go silent together at once, without a second copy of their sockets', async () => {
    await connect(fleetOf(SPECS.healthy));
    const { listeners } = cluster.state.records.get('n0').view;
    clock += 91_000;
    updateInSteps();
    expect(cluster.summary().sight.stale).toBe(6);
    expect(cluster.state.records.get('n0').view.listeners).toBe(listeners);
  });
});

describe('heartbeats', () => {
  test("only the server's clock counts", async () => {
    await connect({ slow: SPECS.healthy, dead: SPECS.healthy });
    for (let beat = 0; beat < 5; beat++) {
      renew('slow', toTime(beat * 30_000));
      await pass(30);
    }
    expect(states()).toEqual(['dead agent-silent open']);
    expect(cluster.state.records.get('dead').view).toMatchObject({ sight: 'stale', heardAt: toTime(START) });
  });

  test('an agent that died before the server started is stale at once', async () => {
    publish('a', SPECS.healthy);
    cluster.apply({ kind: 'table', key: 'b', value: { node: 'b', spec: SPECS.healthy, writtenAt: START - 600_000 } });
    renew('b', toTime(START + 9e9), START - 500_000);
    await connect({});
    expect(cluster.summary().sight).toMatchObject({ live: 1, stale: 1 });
  });

  test("an edit of a dead agent's table does not revive it", async () => {
    await connect({ a: SPECS.healthy });
    await pass(91);
    publish('a', SPECS.backup);
    await pass(1);
    expect(cluster.summary().sight.stale).toBe(1);
  });

  test.each([
    { state: 'lost', problems: [] },
    { state: 'degraded', problems: [{ cause: 'forbidden', resource: 'leases', message: '' }] },
  ])('no agent is blamed for a $state connection', async (connection) => {
    await connect({ a: SPECS.healthy });
    cluster.connection(connection);
    await pass(200);
    cluster.connection(CONNECTED);
    await pass(89);
    expect(states()).toEqual([]);
    await pass(2);
    expect(states()).toEqual(['a agent-silent pending']);
  });

  test("a deleted node's leftover table raises nothing", async () => {
    await connect({ a: SPECS.healthy });
    cluster.apply({ kind: 'node', key: 'a' });
    await pass(130);
    expect([states(), cluster.summary().nodes]).toEqual([[], 1]);
    publish('a', undefined);
    await pass(1);
    expect(cluster.summary().nodes).toBe(0);
  });
});

describe('what is current', () => {
  const without = (resource) => ({ state: 'degraded', problems: [{ cause: 'forbidden', resource, message: '' }] });
  const lose = () => cluster.connection({ state: 'lost', dataAt: toTime(clock), problems: [] });

  /** What every screen and export says of node `a`. */
  async function told(at) {
    const snapshot = await cluster.snapshot(at);
    const [report] = await nodeReports(snapshot, ['a'], catalog);
    const selection = await select(snapshot, { node: 'a', port: '10256' });
    const [{ sight, state, seenAt }] = inventory(selection, await snapshot.views(), catalog);
    expect([report.sight, (await matrixOf(snapshot, { node: 'a' })).rows[0].sight]).toEqual([sight, sight]);
    return {
      sight,
      state,
      seenAt,
      healthy: (await matrixOf(snapshot, { node: 'a', state: 'healthy' })).shownNodes === 1,
      free: (await portReport(snapshot, { protocol: 'tcp', port: 7 }, {}, catalog)).free.includes('a'),
    };
  }
  const current = () => ({ sight: 'live', state: 'owned', seenAt: toTime(clock), healthy: true, free: true });
  const lastSeen = (at) => ({
    sight: 'unconfirmed',
    state: 'no-data',
    seenAt: toTime(at),
    healthy: false,
    free: false,
  });

  test('in an outage no node is, also in history and after a restart', async () => {
    await connect({ a: SPECS.healthy });
    expect(await told()).toEqual(current());
    const lostAt = clock;
    lose();
    await pass(5);
    expect([await told(), await told(clock - 1000)]).toEqual([lastSeen(lostAt), lastSeen(lostAt)]);
    expect(cluster.summary().sight).toMatchObject({ live: 0, stale: 0, unconfirmed: 1 });

    await start();
    cluster.connection({ state: 'lost', problems: [] });
    await vi.waitFor(() =>
      expect(cluster.summary()).toMatchObject({ nodes: 1, connection: { dataAt: toTime(lostAt) } }),
    );
    expect(await told()).toEqual(lastSeen(lostAt));
    await connect({ a: SPECS.healthy });
    expect(await told()).toEqual(current());
  });

  test('without Leases an agent is neither dead nor alive, until its own Lease tells', async () => {
    const diedAt = START - 600_000;
    cluster.apply({ kind: 'table', key: 'a', value: { node: 'a', spec: SPECS.healthy, writtenAt: diedAt } });
    publish('b', SPECS.twice);
    cluster.connection(without('leases'));
    await pass(100);
    expect([await told(), await told(clock - 1000)]).toEqual([lastSeen(diedAt), lastSeen(diedAt)]);
    expect(states()).toEqual(['b duplicate-owner open']);

    renew('a', 'long ago', diedAt + 1000);
    renew('b');
    cluster.connection(CONNECTED);
    await pass(1);
    expect((await cluster.snapshot()).rows.map(({ sight }) => sight)).toEqual(['unconfirmed', 'live']);
    await pass(90, ['b']);
    expect((await told()).sight).toBe('stale');
  });

  test.each([
    ['sockettables', 'unconfirmed'],
    ['services', 'live'],
    ['pods', 'live'],
  ])('without %s no port is free, and no node healthy', async (resource, sight) => {
    await connect({ a: SPECS.healthy });
    cluster.connection(without(resource));
    await pass(1);
    expect(await told()).toMatchObject({ sight, healthy: false, free: false });
    expect(await told(clock)).toEqual(await told());
    cluster.connection(CONNECTED);
    await pass(1);
    expect(await told()).toEqual(current());
  });
});

test('a silence holds until it expires', async () => {
  await connect({ a: SPECS.twice });
  await pass(31);
  const [{ id }] = cluster.state.findings();
  cluster.setSilences([{ id: 's', findings: [id], reason: 'known', expiresAt: toTime(clock + 5000) }]);
  expect(cluster.summary().findings).toMatchObject({ critical: 0, silenced: 1 });
  cluster.expireSilences(clock + 5000);
  expect(cluster.summary().findings).toMatchObject({ critical: 1, silenced: 0 });
});

test('moments that history does not hold are refused by cause', async () => {
  await connect({ a: SPECS.healthy });
  await expect(cluster.snapshot(START - 3_600_000)).rejects.toMatchObject({ code: 'expired' });
  await expect(cluster.snapshot(START - 1000)).rejects.toMatchObject({ code: 'not-found' });
  await expect(cluster.snapshot(START + 3_600_000)).rejects.toThrow('in the future');
});

test('a timeline up to now answers while history is still being written', async () => {
  await connect({ a: SPECS.healthy });
  vi.spyOn(history, 'flush').mockReturnValue(new Promise(() => {}));
  expect(await cluster.timelines.fleet({})).toMatchObject({ to: toTime(clock), points: [{ nodes: {} }] });
});

test('the screens of any past moment equal those that were live then', async () => {
  const node = fc.constantFrom('a', 'b', 'c');
  const step = fc.oneof(
    fc.tuple(node, fc.constantFrom(...Object.values(SPECS), undefined)).map(
      ([name, spec]) =>
        () =>
          publish(name, spec),
    ),
    fc.tuple(node, fc.nat(2)).map(
      ([name, life]) =>
        () =>
          register(name, { uid: `${name}${life}`, labels: { life: String(life) } }),
    ),
    node.map((key) => () => cluster.apply({ kind: 'node', key })),
    node.map((name) => () => renew(name)),
    fc
      .constantFrom(service(30080), undefined)
      .map((value) => () => cluster.apply({ kind: 'service', key: 'shop/front', value })),
  );
  async function screens(snapshot) {
    const shown = [
      await matrixOf(snapshot),
      await matrixOf(snapshot, { selector: 'life=1' }),
      ...(await Promise.all(
        [10256, 30080].map((port) => portReport(snapshot, { protocol: 'tcp', port }, {}, catalog)),
      )),
      ...(await Promise.all(['a', 'b', 'c'].map((name) => nodeReports(snapshot, [name], catalog)))),
    ];
    return JSON.parse(JSON.stringify(shown));
  }

  const property = fc.asyncProperty(
    fc.array(fc.tuple(step, fc.constantFrom(1, 2, 40)), { minLength: 5, maxLength: 15 }),
    async (steps) => {
      await history.close();
      await open();
      await connect({ a: SPECS.healthy, b: SPECS.healthy });
      const seen = new Map();
      for (const [change, seconds] of steps) {
        change();
        await pass(seconds);
        seen.set(clock, await screens(await cluster.snapshot()));
      }
      for (const [at, live] of seen) expect(await screens(await cluster.snapshot(at))).toEqual(live);
    },
  );
  await fc.assert(property, { seed: 10256, numRuns: 20 });
});

describe('forwarding rules', () => {
  const withRules = (...rules) => ({ ...SPECS.healthy, forwarding: { rules } });
  const schedule = (value) => cluster.apply({ kind: 'pod', key: 'apps/web', value });

  test('get the time to follow a pod that has gone, and a rule that is new only the grace', async () => {
    schedule(web({ node: 'a' }));
    await connect({ a: withRules(rule('10.0.0.9')), b: withRules() });
    schedule(undefined);
    publish('b', withRules(rule('10.0.0.5')));
    await pass(40, ['a', 'b']);
    expect(states().sort()).toEqual(['a stale-forward pending', 'b stale-forward open']);
    await pass(10, ['a', 'b']);
    expect(states().sort()).toEqual(['a stale-forward open', 'b stale-forward open']);
  });

  test('are not called stale while pods cannot be listed', async () => {
    await connect({ a: withRules(rule('10.0.0.9')) });
    expect(states()).toEqual(['a stale-forward pending']);
    cluster.connection({ state: 'degraded', problems: [{ cause: 'forbidden', resource: 'pods', message: '' }] });
    await pass(1);
    expect(states()).toEqual([]);
  });
});
