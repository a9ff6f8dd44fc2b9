import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { catalog, HEALTHY, kubeNode, proc, PROXY, service, socket } from '@/lib/diagnosis/node.fixture';
import { openHistory } from '@/lib/history/open';
import { toTime } from '@/lib/model/primitives';
import { newSilenceSchema } from '@/lib/model/silence';
import { Silences } from './silences';
import { WatchedCluster } from './watched-cluster';

const GRACE_MS = 30_000;
const WELL = { listeners: HEALTHY, instances: [PROXY] };
const TWICE = { listeners: HEALTHY, instances: [PROXY, proc('kube-proxy', 777)] };
const shadowed = (program) => ({ ...WELL, listeners: [...HEALTHY, socket(30080, proc(program, 9))] });

let clock, history, cluster, silences;

beforeEach(async () => {
  clock = Date.UTC(2026, 2, 2);
  vi.spyOn(Date, 'now').mockImplementation(() => clock);
  const shared = { now: () => clock, onError: (error) => expect.unreachable(String(error)) };
  const settings = { catalog, graceMs: GRACE_MS, silentAfterMs: Infinity };
  history = await openHistory({ retentionMs: 3_600_000, ...shared });
  silences = new Silences(history.silences);
  cluster = new WatchedCluster({
    name: 'c',
    source: 'kubernetes',
    settings,
    history,
    recordedKeys: new Set(['uid']),
    ...shared,
  });
  cluster.identify('uid');
  await cluster.restoring;
  cluster.connection({ state: 'connected', problems: [] });
  cluster.apply({ kind: 'service', key: 'shop/web', value: service(30080) });
});
afterEach(() => history.close());

function settle(after) {
  clock += after;
  do cluster.update();
  while (cluster.state.tracker.isBehind);
}

function report(name, spec, labels = {}, wait = GRACE_MS) {
  cluster.apply({ kind: 'node', key: name, value: kubeNode({ name, uid: name, labels }) });
  cluster.apply({ kind: 'table', key: name, value: { node: name, spec } });
  settle(1000);
  settle(wait);
}

const states = () => Object.fromEntries(cluster.state.findings().map(({ node, state }) => [node, state]));
const on = (name) => cluster.state.findings().find(({ node }) => node === name);
const silence = async (request) =>
  silences.create(cluster, newSilenceSchema.parse({ reason: 'known', duration: '1d', ...request }));
const matching = (...texts) => ({
  matchers: texts.map((text) => {
    const [, name, operator, value] = /^(.*?)(=~|!~|!=|=)(.*)$/.exec(text);
    return { name, value, isRegex: operator.endsWith('~'), isEqual: operator.startsWith('=') };
  }),
});

test("a group's silence covers a node that joins later, once its grace is over, and no other fault", async () => {
  report('a', TWICE);
  await silence({ group: on('a').group });
  report('b', TWICE, {}, 0);
  expect(states()).toEqual({ a: 'silenced', b: 'pending' });
  report('c', shadowed('backupd'));
  expect(states()).toEqual({ a: 'silenced', b: 'silenced', c: 'open' });
});

test('matchers follow the labels of nodes', async () => {
  await silence(matching('kind=duplicate-owner', 'pool=spot'));
  report('a', TWICE, { pool: 'spot' });
  report('b', TWICE, { pool: 'main' });
  expect(states()).toEqual({ a: 'silenced', b: 'open' });
  report('a', TWICE, { pool: 'main' }, 0);
  report('b', TWICE, { pool: 'spot' }, 0);
  expect(states()).toEqual({ a: 'open', b: 'silenced' });
});

test.each([
  [['port=30080'], ['gpu-1']],
  [['port=udp/30080'], []],
  [['port=30000-32767'], ['gpu-1']],
  [['port=~tcp/3.*'], ['gpu-1']],
  [['kind=~.+', 'port!=30080'], ['web-1']],
  [['owner=backupd'], ['gpu-1']],
  [['owner=shop/front'], ['gpu-1']],
  [['owner=kube-proxy', 'severity=critical'], ['web-1']],
  [['owner=backup'], []],
  [['node=~gpu'], []],
  [['node=~(?i)GPU-\\d|db'], ['gpu-1']],
  [['node=~.+', 'node!~gpu.*'], ['web-1']],
  [['label:owner=ml'], ['gpu-1']],
  [['kind=~.+', 'example.com/zone='], ['gpu-1']],
  [['constructor=~.+'], []],
])('%j covers %j', async (matchers, nodes) => {
  report('gpu-1', shadowed('backupd'), { owner: 'ml' });
  report('web-1', TWICE, { 'example.com/zone': 'a' });
  await silence(matching(...matchers));
  expect(Object.keys(states()).filter((node) => states()[node] === 'silenced')).toEqual(nodes);
});

test('a pattern that backtracks for ever elsewhere is answered', async () => {
  report('a'.repeat(200), TWICE);
  await silence(matching('node=~(a+)+b'));
  expect(Object.values(states())).toEqual(['open']);
});

test('where matching is slow it takes several turns, and all are silenced before the answer', async () => {
  for (const name of ['a', 'b', 'c']) report(name, TWICE);
  let elapsed = performance.now();
  vi.spyOn(performance, 'now').mockImplementation(() => (elapsed += 50));
  const turns = vi.spyOn(cluster, 'setSilences');
  await silence(matching('node=~.+'));
  expect(states()).toEqual({ a: 'silenced', b: 'silenced', c: 'silenced' });
  expect(turns).toHaveBeenCalledTimes(3);
});

test('a silence whose fault has cleared is listed and can be lifted', async () => {
  report('a', TWICE);
  const { id } = await silence({ findings: [on('a').id] });
  expect(await silences.list(cluster)).toMatchObject([{ covers: { nodeCount: 1, groups: [{ nodes: ['a'] }] } }]);
  report('a', WELL);
  expect(await silences.list(cluster)).toMatchObject([
    { id, title: 'a: kube-proxy runs twice', covers: { findingCount: 0, groups: [] } },
  ]);
  await silences.lift(cluster, id);
  report('a', TWICE);
  expect(states()).toEqual({ a: 'open' });
});

test.each([
  ['of a finding', ({ id }) => silence({ findings: [id] })],
  ['of a group', ({ group }) => silence({ group })],
  [
    'made by release 0.1',
    async ({ id }) => {
      await history.silences.create('uid', { findings: [id], reason: 'known', expiresAt: toTime(clock + 1e7) });
      await silences.list(cluster);
    },
  ],
])('a silence %s does not mute another program that takes the port', async (_, make) => {
  report('a', shadowed('backupd'));
  const first = on('a');
  await make(first);
  report('a', WELL);
  report('a', shadowed('miner'));
  expect(on('a')).toMatchObject({ id: first.id, state: 'open' });
  report('a', shadowed('backupd'));
  expect(states()).toEqual({ a: 'silenced' });
});

test.each([
  ['findings', () => ({ findings: [on('a').id, on('b').id] })],
  ['a group', () => ({ group: on('a').group })],
  ['matchers', () => matching('owner=kube-proxy')],
])('a silence of %s that is lifted on one node stays on the others', async (_, scope) => {
  for (const name of ['a', 'b']) report(name, TWICE);
  const { id } = await silence(scope());
  await silences.lift(cluster, id, on('a').id);
  expect(states()).toEqual({ a: 'open', b: 'silenced' });
  expect(await silences.list(cluster, { finding: on('a').id })).toEqual([]);
  expect(await silences.list(cluster, { group: on('a').group })).toMatchObject([{ id, covers: { nodeCount: 1 } }]);
});

test('silences that overlap each count the finding, which names the one that lasts longest', async () => {
  report('a', TWICE);
  const long = await silence({ findings: [on('a').id], duration: '1h30m' });
  const short = await silence({ group: on('a').group, duration: '90s' });
  expect([long.expiresAt, short.expiresAt]).toEqual([toTime(clock + 5_400_000), toTime(clock + 90_000)]);
  expect((await silences.list(cluster)).map(({ covers }) => covers.findingCount)).toEqual([1, 1]);
  expect(on('a').silence.id).toBe(long.id);
  await silences.lift(cluster, long.id, on('a').id);
  expect(await silences.list(cluster)).toMatchObject([{ id: short.id, findings: [] }]);
});

describe('is refused, and nothing is stored', () => {
  const KIND = matching('kind=bind-failure');
  test.each([
    [{}, 'Give one of'],
    [{ ...KIND, group: 'g' }, 'Give one of'],
    [{ ...KIND, expiresAt: '2030-01-01T00:00:00Z' }, 'Give either'],
    [{ ...KIND, duration: '4' }, 'such as 4h'],
    [{ ...KIND, duration: '0h' }, 'in the future'],
    [{ ...KIND, duration: '9999999w' }, 'at most 366d'],
    [{ group: 'gone' }, 'no findings now'],
    [{ matchers: [{ name: 'node', value: 'a', isequal: false }] }, 'isequal'],
    [matching('kind=conflict'), 'There are: duplicate-owner'],
    [matching('port=http'), 'not a port'],
    [matching('my pool=a'), 'key of a node label'],
    [matching('node=~(?=a)'), "RE2's syntax"],
    [matching('node=~(.*){900}x'), 'too complex'],
    [matching('pool!=spot', 'node=~.*'), 'must require a value'],
  ])('%j', async (request, message) => {
    await expect(silence(request)).rejects.toThrow(message);
    expect(await silences.list(cluster)).toEqual([]);
  });
});
