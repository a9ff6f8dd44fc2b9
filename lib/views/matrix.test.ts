import { describe, expect, test } from 'vitest';
import { HEALTHY, kubeNode, live, pod, proc, service, socket } from '@/lib/diagnosis/node.fixture';
import { select, selectFindings } from './selection';
import { FLEET, matrixOf, snapshotOf } from './snapshot.fixture';

const snapshot = snapshotOf(FLEET);
const nodesOf = async (filter) => (await matrixOf(snapshot, filter)).rows.flatMap(({ nodes }) => nodes).sort();
const UNSEEN = ['bare', 'silent'];
const OK = ['ok-1', 'ok-10', 'ok-2', 'ok-3', 'ok-4'];

test('alike nodes fold despite their random ports, below the faulty and the unseen', async () => {
  const { rows } = await matrixOf(snapshot);
  expect(rows.map(({ nodes }) => nodes)).toEqual([
    ['taken'],
    ['silent'],
    ['bare'],
    ['ok-1', 'ok-2', 'ok-3', 'ok-4', 'ok-10'],
    ['backup'],
  ]);
  expect(rows[3].randomPorts).toEqual([1, 1, 1, 1, 1]);
});

test('the faulty port comes first, named for the component that should hold it', async () => {
  const { columns, rows } = await matrixOf(snapshot);
  expect(columns.map(({ port }) => port)).toEqual([10256, 8400, 10248, 10249, 10250]);
  expect(columns[0]).toMatchObject({ label: 'kube-proxy', severity: 'critical' });
  expect(rows[0].cells.at(-1)).toMatchObject({
    port: 10256,
    state: 'conflict',
    owners: ['node-problem-detector'],
    loopback: true,
  });
});

test('no cell of a stale node looks owned', async () => {
  const { rows } = await matrixOf(snapshot, { state: 'stale' });
  expect(rows).toMatchObject([{ nodes: ['silent'], partial: true, heardAt: '2026-03-02T08:00:00.000Z' }]);
  expect(rows[0].cells.map(({ state }) => state)).toEqual(Array(4).fill('no-data'));
});

test.each(['pending', 'silenced'])('a %s finding marks its cell and raises no row', async (state) => {
  const muted = { ...snapshotOf(FLEET), findings: snapshot.findings.map((finding) => ({ ...finding, state })) };
  const { rows, columns } = await matrixOf(muted, { node: 'taken' });
  expect(rows[0].severity).toBeUndefined();
  expect(rows[0].cells.at(-1)).toMatchObject({ state: 'conflict', muted: true });
  expect(columns.some(({ severity }) => severity)).toBe(false);
});

test('a NodePort gets a column, and a shadowed high port leaves the random ones', async () => {
  const nodes = [live([...HEALTHY, socket(40000, proc('backupd', 9))])];
  const { columns, rows } = await matrixOf(snapshotOf(nodes, [service(40000), { ...service(30080), name: 'other' }]));
  expect(columns.at(-1)).toMatchObject({ port: 30080, service: 'shop/other', label: 'shop/other' });
  expect(rows[0].cells.at(-1)).toMatchObject({ port: 40000, state: 'shadowed' });
  expect(rows[0].randomPorts).toEqual([0]);
});

test('a stalled listener is drawn as critical only where its finding is', async () => {
  const stalled = (listener) => ({ ...listener, fullQueue: { length: 129, limit: 128 } });
  const node = live([socket(8400, proc('backupd', 9)), HEALTHY[0]].map(stalled));
  expect((await matrixOf(snapshotOf([node]), { state: 'stalled' })).rows[0].cells).toMatchObject([
    { port: 8400, state: 'stalled', critical: undefined },
    { port: 10250, state: 'stalled', critical: true },
  ]);
});

test('a node with thousands of listeners does not flood the columns', async () => {
  const many = Array.from({ length: 9000 }, (_, index) => socket(1100 + index, proc('media', 9)));
  const { columns } = await matrixOf(snapshotOf([live([...many, ...HEALTHY])]));
  expect(columns.length).toBeLessThan(300);
  expect(columns.map(({ port }) => port)).toContain(10256);
});

describe('filters', () => {
  test.each([
    [{ node: 'OK-1, bare' }, ['bare', 'ok-1', 'ok-10']],
    [{ selector: 'zone=a' }, OK],
    [{ selector: 'zone notin (a, c),zone', state: 'healthy' }, ['backup']],
    [{ port: '8400' }, ['backup', ...UNSEEN]],
    [{ port: 'udp/8400' }, UNSEEN],
    [{ port: '40001-40002' }, ['ok-1', 'ok-2', ...UNSEEN]],
    [{ owner: 'nightly' }, ['backup', ...UNSEEN]],
    [{ owner: 'problem-detector' }, ['taken', ...UNSEEN]],
    [{ owner: 'backupd', port: '10250' }, UNSEEN],
    [{ state: 'faulty' }, ['silent', 'taken']],
    [{ state: 'conflict' }, ['taken']],
    [{ state: 'no-data' }, ['bare', 'silent']],
    [{ state: 'healthy' }, ['backup', ...OK]],
    [{ state: 'healthy', port: '10249' }, ['backup', ...OK]],
    [{ state: 'owned', port: '8400' }, ['backup']],
  ])('%j', async (filter, nodes) => expect(await nodesOf(filter)).toEqual(nodes.toSorted()));

  test('a NotReady node is not healthy, and has a row of its own', async () => {
    const both = snapshotOf(
      [true, false].map((ready) => live(HEALTHY, { name: `${ready}`, node: kubeNode({ ready }) })),
    );
    expect((await matrixOf(both, { state: 'healthy' })).rows).toMatchObject([{ nodes: ['true'] }]);
    expect((await matrixOf(both)).rows).toMatchObject([{ nodes: ['false'], notReady: true }, { nodes: ['true'] }]);
  });

  test.each([{}, { node: 'taken' }, { selector: 'zone=b' }, { port: '10256' }])(
    '%j chooses the same findings with and without cells',
    async (filter) => {
      const whole = { ...snapshot, findings: [{ ...snapshot.findings[0], node: null }, ...snapshot.findings] };
      expect(await selectFindings(whole, filter)).toEqual((await select(whole, filter)).findings);
    },
  );

  test('an owner is found on the port that it lost', async () => {
    const { rows } = await matrixOf(snapshot, { owner: 'kube-proxy', node: 'taken' });
    expect(rows[0].cells.map(({ port, state }) => [port, state])).toEqual([
      [10249, 'owned'],
      [10256, 'conflict'],
    ]);
  });

  test('a random port that is asked for gets a column', async () => {
    expect((await matrixOf(snapshot, { port: '40003' })).columns).toMatchObject([{ port: 40003, label: 'containerd' }]);
  });

  test('what a filter hides is counted', async () => {
    expect(await matrixOf(snapshot, { selector: 'zone=a' })).toMatchObject({
      totalNodes: 9,
      shownNodes: 5,
      hiddenFindings: 2,
      groups: [],
    });
  });

  test.each([
    { port: 'http' },
    { port: '70000' },
    { port: '90-80' },
    { selector: 'zone in a' },
    { selector: 'cores>many' },
  ])('%j is refused by name', (filter) =>
    expect(matrixOf(snapshot, filter)).rejects.toThrow(`"${Object.values(filter)[0]}" is not a`),
  );
});

test('static pods, which are named after their nodes, fold like any other workload', async () => {
  const withStaticPod = (node) => {
    const mirror = pod('haproxy', [8443], { name: `haproxy-${node}`, node, workload: { kind: 'Node', name: node } });
    return live(HEALTHY, { name: node, pods: [mirror] });
  };
  const { rows } = await matrixOf(snapshotOf(['a', 'b'].map(withStaticPod)));
  expect(rows.map(({ nodes }) => nodes)).toEqual([['a', 'b']]);
  expect(rows[0].cells[0]).toMatchObject({ port: 8443, state: 'declared', owners: ['haproxy'] });
});

test('nodes with the same fault share their cells, and one on a random port keeps its own', async () => {
  const on = (name, port) => live([...HEALTHY, socket(port, proc('backupd', 9))], { name });
  const views = [on('a', 30080), on('b', 30080), on('c', 40001), on('d', 40002)];
  const { nodes } = await select(snapshotOf(views, [service(30080), { ...service(40001), name: 'high' }]), {});
  expect(nodes[0].cells).toBe(nodes[1].cells);
  const shadowed = nodes.map(({ cells }) => cells.filter(({ state }) => state === 'shadowed').map(({ port }) => port));
  expect(shadowed).toEqual([[30080], [30080], [40001], []]);
  expect(nodes.map(({ randomCells }) => randomCells.length)).toEqual([0, 0, 0, 1]);
});
