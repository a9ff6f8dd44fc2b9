import { afterEach, beforeEach, expect, test } from 'vitest';
import { DETECTOR, KUBELET, KUBELET_SOCKETS, proc, PROXY, socket } from '@/lib/diagnosis/node.fixture';
import { IncidentFaults } from '@/lib/fleet/incident-faults';
import { freeze } from '@/lib/fleet/incident-freeze';
import { simulatedCluster, START, TABLES } from '@/lib/fleet/simulated-cluster.fixture';
import { incidentTimesSchema } from '@/lib/model/incident-times';
import { toTime } from '@/lib/model/primitives';
import { apiOver } from './api.fixture';

const DAY_S = 86_400;
const SQUATTER_ALONE = {
  listeners: [...KUBELET_SOCKETS, socket('127.0.0.1:10256', DETECTOR)],
  instances: [KUBELET, DETECTOR],
};

let c, api;
beforeEach(async () => {
  c = await simulatedCluster(['a', 'b', 'c', 'd', 'e']);
  api = apiOver(c.history, () => c.cluster);
});
afterEach(() => c.history.close());

/** Makes a change, lets it open, and gives the time at which the server saw it. */
async function change(make, seconds = 40) {
  make();
  const at = toTime(c.now() + 1000);
  await c.pass(seconds);
  return at;
}
const publish = (node, table, seconds?) => change(() => c.publish(node, table), seconds);
const remove = (node) => change(() => [c.stopAgent(node), c.apply('node', node), c.apply('table', node)]);

async function incident(scope = {}) {
  const { id } = await api.json('/incidents', { cluster: 'prod', title: 't', ...scope });
  return opened(id);
}
function opened(id) {
  const path = `/incidents/${id}`;
  const members = async () => (await api.json(`${path}/members`)).members;
  return {
    id,
    read: (part = '') => api.json(path + part),
    markdown: () => api.text(`${path}/export`),
    members,
    times: async () => (await members())[0].times,
    group: async () => Object.values((await api.json(`${path}/now/summary`)).times)[0],
  };
}
const second = (time) => time.replace('.000', '');

test('it says when the fault began and ended on each node, and that a node was deleted', async () => {
  const began = [await publish('a', TABLES.twice), await publish('b', TABLES.twice)];
  const { members, group, markdown, read } = await incident();
  expect(await group()).toEqual({ began: began[0], lastedMs: 79_000, stillHeld: 0, deletedNodes: 0 });

  const [fixed, deleted] = [await publish('a', TABLES.healthy), await remove('b')];
  expect((await members()).map(({ outcome, times }) => [outcome, times])).toEqual([
    ['cleared', { began: began[0], ended: fixed, lastedMs: 80_000 }],
    ['node-gone', { began: began[1], ended: deleted, lastedMs: 80_000, deletedAt: deleted }],
  ]);
  expect(await group()).toMatchObject({ began: began[0], ended: deleted, lastedMs: 120_000, deletedNodes: 1 });
  expect([await read('/now/nodes/a'), await read('/now/nodes/b')]).toEqual([
    { gone: false },
    { gone: true, deletedAt: deleted },
  ]);

  await expect(api.json('/clusters/prod/nodes/b')).rejects.toThrow(`It was deleted at ${deleted}.`);
  await expect(api.json('/clusters/prod/nodes/never')).rejects.toThrow(/named "never"\.$/);

  const text = await markdown();
  expect(text).toContain(`Began ${second(began[0])}. Ended ${second(deleted)}. Lasted 2m. One node was deleted at`);
  expect(text).toContain(`| a | ${second(began[0])} | ${second(fixed)} | 1m 20s |`);
  expect(text).toContain(`| ${deleted} | b | The node was deleted |`);
  expect(text).not.toContain('| b | Cleared');
  const { times } = await read('/export?format=json');
  expect(incidentTimesSchema.parse(times)).toMatchObject({ deletedNodes: { b: deleted } });
});

test('nodes with the same times share a row', async () => {
  await change(() => ['a', 'b'].forEach((node) => c.publish(node, TABLES.twice)));
  const text = await (await incident()).markdown();
  expect(text.match(/Found: .*/g)).toHaveLength(1);
  expect(text).toMatch(/\| a, b \| \S+ \| no end seen \| at least 39s \|/);
});

const OLD_PROXY = { ...PROXY, startedAt: toTime(START - 9e9) };
const twiceSince = (at) => ({
  listeners: [...KUBELET_SOCKETS, socket(10256, OLD_PROXY), socket('127.0.0.1:10249', OLD_PROXY)],
  instances: [KUBELET, OLD_PROXY, proc('kube-proxy', 777, { startedAt: toTime(at) })],
});

test.each([
  ['the second copy started', (now) => now + 20_000, 'process'],
  ['Portlight saw it, if the node dates it before it was last seen healthy', () => START - 5000, undefined],
])('a fault that began while the server was down is there at least since %s', async (_, startOf, datedBy) => {
  const started = startOf(c.now());
  await c.stop();
  await publish('a', twiceSince(started), 100);
  await c.restart();
  const seen = c.now();
  await c.pass(40);
  const { times, markdown } = await incident();
  const began = toTime(datedBy ? started : seen);
  expect(await times()).toEqual({ began, atLeast: true, datedBy, lastedMs: c.now() - Date.parse(began) });
  expect(await markdown()).toContain(`Present at least since ${second(began)}`);
});

test("a node's first event dates a conflict that is older than its agent", async () => {
  const firstAt = toTime(START - 50 * DAY_S * 1000);
  c.addNode('old', undefined);
  await c.pass(10);
  c.apply('event', 'e', {
    ...{ id: 'e', node: 'old', object: { kind: 'Node', name: 'old' }, warning: true, count: 73_391, firstAt },
    reason: 'FailedToStartProxierHealthcheck',
    message: 'listen tcp 0.0.0.0:10256: bind: address already in use',
    lastAt: toTime(c.now()),
  });
  await change(() => c.startAgent('old', TABLES.taken()));
  expect(await (await incident()).times()).toMatchObject({ began: firstAt, atLeast: true, datedBy: 'event' });
});

test("a fault begins with its event, if that reaches the server before the agent's scan", async () => {
  const event = (count) => ({
    ...{ id: 'e', node: 'a', object: { kind: 'Node', name: 'a' }, warning: true, count, lastAt: toTime(c.now()) },
    reason: 'FailedToStartProxierHealthcheck',
    message: 'listen tcp 0.0.0.0:10256: bind: address already in use',
  });
  const began = await change(() => c.apply('event', 'e', event(1)), 6);
  await publish('a', TABLES.twice);
  const at = toTime(c.now());
  await change(() => c.apply('event', 'e', event(9)));
  const { times, read } = await incident({ at });
  expect(await times()).toEqual({ began, lastedMs: 85_000 });
  expect((await read()).timelines[0].events).toMatchObject([{ count: 1 }]);
});

test("a fault that Portlight saw begin is dated by the server, whatever the node's clock says", async () => {
  const began = await publish('a', twiceSince(START - 8e9));
  expect(await (await incident()).times()).toEqual({ began, lastedMs: 39_000 });
});

test('an incident of a past moment has no false end', async () => {
  const began = await publish('a', TABLES.twice);
  const at = toTime(c.now());
  const [cleared, back] = [await publish('a', TABLES.healthy), await publish('a', TABLES.twice)];
  const { times, markdown, read } = await incident({ at });
  expect((await read()).timelines[0].findings).toMatchObject([{ from: began, to: null }]);
  expect(await times()).toEqual({ began, breaks: [{ from: cleared, to: back }], lastedMs: 79_000 });
  expect((await markdown()).match(/(Found|Cleared).*?:/g)).toEqual(['Found:', 'Cleared:', 'Found again:']);

  const ended = await publish('a', TABLES.healthy);
  expect(await times()).toMatchObject({ ended, lastedMs: 80_000 });
});

test('an incident made while the API server is down says so, also if release 0.1 made it', async () => {
  await publish('a', TABLES.twice);
  const dataAt = toTime(c.now());
  c.cluster.connection({ state: 'lost', dataAt, problems: [] });
  await c.pass(60);
  const { unwatchedSince, ...frozen } = await freeze(c.cluster, {}, c.settings.catalog);
  const older = await c.history.incidents.create({ title: 't', cluster: 'prod', clusterKey: 'uid', frozen });
  for (const { read, markdown, times } of [await incident(), opened(older)]) {
    expect(await read('/summary')).toMatchObject({ unwatchedSince: dataAt });
    expect(await times()).toMatchObject({ lastedMs: 39_000 });
    expect(await markdown()).toContain(`what it last saw, at ${dataAt}`);
    expect(await markdown()).not.toContain('(live)');
  }
});

test('a conflict lasts while the squatter stays, though its victim has exited or crashes again and again', async () => {
  // With peers that hold the port, the finding itself would stay.
  for (const peer of ['b', 'c', 'd', 'e']) await remove(peer);
  await c.restart();
  await c.pass(5);
  const began = await publish('a', TABLES.taken());
  const { members, markdown, read } = await incident();
  for (let crash = 0; crash < 2; crash++) {
    await publish('a', TABLES.taken(), 5);
    await publish('a', SQUATTER_ALONE);
  }
  expect(await members()).toMatchObject([{ outcome: 'open', times: { stillHeld: true, lastedMs: 129_000 } }]);
  expect(Object.values((await read('/now')).outcomes)).toEqual(['open']);
  expect(await markdown()).not.toMatch(/Cleared|Ended/);

  const ended = await publish('a', TABLES.healthy);
  expect((await members())[0]).toMatchObject({ outcome: 'cleared' });
  expect((await members())[0].times).toEqual({ began, ended, lastedMs: 130_000 });
});

test('a conflict ends when its victim moves to another port', async () => {
  await publish('a', TABLES.taken());
  const { members } = await incident();
  const moved = TABLES.taken();
  const ended = await publish('a', { ...moved, listeners: [...moved.listeners, socket(10356, PROXY)] });
  expect(await members()).toMatchObject([{ outcome: 'cleared', times: { ended } }]);
});

test('a fault does not end because its agent goes silent', async () => {
  await publish('a', TABLES.withoutProxy);
  const { members, times } = await incident();
  await change(() => c.stopAgent('a'), 200);
  expect(await members()).toMatchObject([{ outcome: 'unknown' }]);
  expect(await times()).not.toHaveProperty('ended');
  const ended = await change(() => c.startAgent('a', TABLES.healthy));
  expect(await times()).toMatchObject({ ended, atLatest: true });
});

test('a finding that stays while its agent is silent counts only until the agent was last heard', async () => {
  await publish('a', TABLES.twice);
  const { times } = await incident();
  await change(() => c.stopAgent('a'), 600);
  expect((await times()).lastedMs).toBeLessThan(40_000);
});

test('a key that is used again after its incident was deleted gives a new incident', async () => {
  const create = () => api.json('/incidents', { cluster: 'prod', title: 't' }, { 'idempotency-key': 'nightly' });
  await publish('a', TABLES.twice);
  const first = opened((await create()).id);
  expect(await first.members()).toMatchObject([{ node: 'a' }]);
  await c.history.incidents.delete(first.id);
  await publish('b', TABLES.twice);
  expect(await opened((await create()).id).members()).toMatchObject([{ node: 'a' }, { node: 'b' }]);
});

test('the end is kept with the incident, though nobody opened it, and a fault days later is another one', async () => {
  await publish('a', TABLES.twice);
  const { id, times } = await incident();
  const ended = await publish('a', TABLES.healthy);
  const { fleet } = api;
  await new IncidentFaults(fleet).followAll();
  expect((await c.history.incidents.faults(id)).faults[0].periods).toMatchObject([{ to: Date.parse(ended) }]);

  await c.stop();
  await c.pass(DAY_S + 60);
  await c.restart();
  await new IncidentFaults(fleet).followAll();
  expect(await c.history.incidents.unsettled()).toEqual([]);
  await publish('a', TABLES.twice);
  await publish('a', TABLES.healthy);
  expect(await times()).toMatchObject({ ended, lastedMs: 40_000 });
});

test("the Fleet screen's filters choose what is frozen", async () => {
  await change(() => ['a', 'b'].forEach((node) => c.publish(node, TABLES.twice)));
  const [{ group }] = c.cluster.state.findings();
  const nodesOf = async (scope) => (await (await incident(scope)).read('/summary')).nodes;
  expect(await nodesOf({ filter: { node: 'a' } })).toEqual(['a']);
  expect(await nodesOf({ filter: { node: 'b' }, groups: [group] })).toEqual(['b']);
  expect(await nodesOf({ filter: { node: 'c' } })).toEqual(['c']);
});

test.each([{ groups: [] }, { findings: [] }])(
  'a finding that was unticked is nowhere in the incident: %j',
  async (none) => {
    await publish('a', TABLES.twice);
    const frozen = await (await incident({ nodes: ['a'], ...none })).read();
    expect(frozen.nodes).toMatchObject([{ name: 'a' }]);
    expect(JSON.stringify(frozen)).not.toContain('runs twice');
  },
);

test('a write that is repeated with its key is stored once', async () => {
  await publish('a', TABLES.twice);
  const [{ group }] = c.cluster.state.findings();
  const post = (path, body, key = 'one') => api.json(path, body, { 'idempotency-key': key });
  const requests = [
    ['/incidents', { cluster: 'prod', title: 't', groups: [group], note: 'first' }],
    ['/clusters/prod/silences', { group, reason: 'known', duration: '1h' }],
  ];
  const first = await Promise.all(requests.map(([path, body]) => post(path, body)));
  await publish('a', TABLES.healthy);
  expect(await Promise.all(requests.map(([path, body]) => post(path, body)))).toEqual(first);

  const path = `/incidents/${first[0].id}`;
  for (const [text, key] of [['x'], ['x'], ['y'], ['x', 'two']]) await post(`${path}/notes`, { text }, key);
  expect((await api.json(path)).notes.map(({ text }) => text)).toEqual(['first', 'x', 'y', 'x']);
});
