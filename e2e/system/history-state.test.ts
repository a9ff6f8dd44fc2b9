import { expect, test } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { eachStore } from '@/e2e/postgres/stores';
import { MAX_BACKLOG } from '@/lib/history/recording/journal';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { AWKWARD_TEXT, finding, nodeEvent, nodeRecord, second, service, span } from '@/lib/history/records.fixture';
import { VERSION_TABLES } from '@/lib/history/database/tables';

const reversed = (value) =>
  JSON.parse(JSON.stringify(value), (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).reverse()) : item,
  );
const gaps = async (history) => (await history.fleetTimeline(KEY, second(0), second(1000))).gaps;

eachStore((newStore) => {
  test('a cluster that was never recorded has an empty past', async () => {
    const history = await (await newStore()).open();
    expect(await history.earliest(KEY)).toBeUndefined();
    expect(await history.stateAt(KEY, second(0))).toEqual({ rows: [], findings: [], services: [] });
    expect(await history.nodeTimeline(KEY, 'a', second(0), second(1))).toMatchObject({ intervals: [], gaps: [] });
  });

  test('clusters with nodes of one name are kept apart', async () => {
    const history = await (await newStore()).open();
    const records = [1, 2].map((pid) => nodeRecord('a', { ports: { 80: pid } }));
    records.forEach((record, index) => new LiveCluster({ nodes: [record] }).watch(history, second(0), `c${index}`));
    await history.flush();
    expect(await history.viewsAt('c0', second(0))).toEqual([records[0].view]);
    expect(await history.viewsAt('c1', second(0), ['a', 'a', 'absent'])).toEqual([records[1].view]);
  });

  test('a moment reads the same after any other, and shares the nodes that did not change', async () => {
    const store = await newStore();
    const history = await store.open();
    const nodes = ['a', 'b', AWKWARD_TEXT, 'same'].map((name) => nodeRecord(name));
    const live = new LiveCluster({ nodes, findings: [finding('same')] }).watch(history, store.at(0));
    live.change(store.at(1), { findings: [finding('b'), finding(null)] });
    live.change(store.at(2), { nodes: [nodeRecord(AWKWARD_TEXT, { ports: { 80: 1 } })], deleted: ['a'] });
    live.change(store.at(3), { nodes: [nodeRecord('c')], cleared: [finding('b').id] });
    await history.flush();

    const moments = [0, 1, 2, 3].map(second);
    const alone = await Promise.all(moments.map(async (at) => (await store.open()).stateAt(KEY, at)));
    const unchanged = ({ rows }) => rows.find(({ name }) => name === 'same');
    for (const before of moments) {
      for (const [index, at] of moments.entries()) {
        const [earlier, state] = [await history.stateAt(KEY, before), await history.stateAt(KEY, at)];
        expect(state).toEqual(alone[index]);
        expect(unchanged(state)).toBe(unchanged(earlier));
      }
    }
  });

  test('a node whose pattern is gone keeps its findings, and is read again once it is back', async () => {
    const store = await newStore();
    const history = await store.open();
    new LiveCluster({ nodes: [nodeRecord('a')], findings: [finding('a')] }).watch(history, store.at(0));
    await history.flush();
    await store.query("update patterns set pattern = '-' || pattern");
    expect(await history.stateAt(KEY, second(0))).toMatchObject({ rows: [], findings: [finding('a')] });
    await store.query('update patterns set pattern = substr(pattern, 2)');
    expect((await history.stateAt(KEY, second(0))).rows).toMatchObject([{ name: 'a' }]);
  });

  test('a restart writes only a new watch, whatever the order of keys', async () => {
    const store = await newStore();
    const state = {
      nodes: [nodeRecord('a', { ports: { 10256: 1, 40000: 2 }, events: [nodeEvent(3)] })],
      findings: [finding('a'), finding(null, { kind: 'unschedulable-host-port' })],
      services: [service(30080)],
    };
    const dump = () =>
      Promise.all([...VERSION_TABLES, 'nodes', 'node_spans'].map((t) => store.query(`select * from ${t}`)));
    const first = await store.open();
    new LiveCluster(state).watch(first, second(0));
    store.at(10);
    await first.close();
    const before = await dump();

    const history = await store.open();
    expect(await history.lastFindings(KEY)).toEqual(state.findings.toReversed());
    new LiveCluster(reversed(state)).watch(history, store.at(20)).change(store.at(21), state);
    await history.flush();
    expect(await dump()).toEqual(before);
    expect(await gaps(history)).toEqual([{ ...span(10, 20), cause: 'server' }]);
    expect((await history.stateAt(KEY, second(15))).unwatchedSince).toBe(second(10));
  });

  test('a quiet fleet moves one heartbeat, and a lost connection noticed late takes it back', async () => {
    const store = await newStore();
    const history = await store.open();
    const live = new LiveCluster({ nodes: [nodeRecord('a')] }).watch(history, second(0));
    store.at(60);
    await waitFor(
      'a heartbeat',
      async () => Number((await store.query('select * from watches'))[0].ended_at) === second(60),
    );
    expect([await store.count('watches'), await store.count('node_views')]).toEqual([1, 1]);
    expect((await history.stateAt(KEY, store.at(61))).unwatchedSince).toBeUndefined();

    live.recorder.stoppedWatching(second(30));
    await history.flush();
    expect(await gaps(history)).toEqual([{ ...span(30), cause: 'server' }]);
  });

  test('changes keep their order when the clock steps back, also across a restart', async () => {
    const store = await newStore();
    const held = (pid) => ({ nodes: [nodeRecord('a', { ports: { 80: pid } })] });
    const first = await store.open();
    const live = new LiveCluster(held(1)).watch(first, store.at(100));
    live.change(store.at(50), held(2));
    await first.close();
    const history = await store.open();
    new LiveCluster(held(3)).watch(history, store.at(10)).change(store.at(200), held(4));
    await history.flush();

    const { intervals } = await history.nodeTimeline(KEY, 'a', second(0), second(300));
    expect(intervals.map(({ from, owners }) => [Date.parse(from) - second(100), owners[0].pid])).toEqual([
      [0, 1],
      [1, 2],
      [2, 3],
      [100_000, 4],
    ]);
  });

  test('any text comes back as it went in', async () => {
    const history = await (await newStore()).open();
    const labels = JSON.parse(`{"__proto__": "kept", "odd": ${JSON.stringify(AWKWARD_TEXT)}}`);
    const record = nodeRecord(AWKWARD_TEXT, { process: AWKWARD_TEXT, labels, ports: { 80: 1, 40000: 2 } });
    const found = finding(AWKWARD_TEXT, { summary: AWKWARD_TEXT });
    const live = new LiveCluster({ nodes: [record], findings: [found] }).watch(history, second(0), AWKWARD_TEXT);
    live.change(second(1), { deleted: [AWKWARD_TEXT] });
    await history.flush();

    expect(await history.stateAt(AWKWARD_TEXT, second(0))).toMatchObject({ rows: [record.row], findings: [found] });
    expect(await history.labelsAt(AWKWARD_TEXT, second(0))).toEqual(new Map([[AWKWARD_TEXT, labels]]));
    const [view] = await history.viewsAt(AWKWARD_TEXT, second(0), [AWKWARD_TEXT]);
    expect(Object.entries(view.node.labels)).toEqual(Object.entries(labels));
    const { intervals } = await history.nodeTimeline(AWKWARD_TEXT, AWKWARD_TEXT, second(0), second(2));
    expect(intervals[0].owners).toEqual([{ name: AWKWARD_TEXT, pid: 1 }]);
  });

  test('a fleet larger than a transaction and a page is read back whole', async () => {
    const history = await (await newStore()).open();
    const nodes = Array.from({ length: 1100 }, (_, index) =>
      nodeRecord(`node-${index}`, { ports: { [index + 1]: 1 } }),
    );
    new LiveCluster({ nodes }).watch(history, second(0));
    await history.flush();
    const [{ rows }, views] = await Promise.all([history.stateAt(KEY, second(0)), history.viewsAt(KEY, second(0))]);
    const held = (items) => items.map(({ name, cells, listeners }) => `${name} ${(cells ?? listeners)[0].port}`).sort();
    const expected = held(nodes.map(({ row }) => row));
    expect([held(rows), held(views)]).toEqual([expected, expected]);
  });

  test('a backlog that outgrows its bound gives way to a gap', async () => {
    const store = await newStore();
    const history = await store.open();
    const live = new LiveCluster({ nodes: [nodeRecord('a')] }).watch(history, second(0));
    await history.flush();
    const records = [1, 2].map((pid) => nodeRecord('a', { ports: { 80: pid } }));
    for (let count = 0; count < MAX_BACKLOG + 5; count++) live.change(++store.now, { nodes: [records[count % 2]] });
    await history.flush();
    expect(await gaps(history)).toMatchObject([{ from: span(0).from }]);
    expect(await history.viewsAt(KEY, store.now)).toEqual([live.nodes()[0].view]);
  });

  test('as many changes of findings alone, as when a fleet-wide fault opens, leave no gap', async () => {
    const store = await newStore();
    const history = await store.open();
    const live = new LiveCluster({ nodes: [nodeRecord('a')] }).watch(history, second(0));
    await history.flush();
    const findings = ['open', 'silenced'].map((state) => finding('a', { state }));
    for (let count = 0; count < MAX_BACKLOG + 5; count++) live.change(++store.now, { findings: [findings[count % 2]] });
    await history.flush();
    expect(await gaps(history)).toEqual([]);
    expect(await history.stateAt(KEY, store.now - 1)).toMatchObject({ rows: [{ name: 'a' }], findings: [findings[1]] });
  });

  test('a writer that let its lease run out takes it again, and owns up to a gap', async () => {
    const store = await newStore();
    const history = await store.open();
    const live = new LiveCluster().watch(history, second(0));
    await history.flush();
    await store.query('update writer_lease set expires_at = 0');
    live.change(store.at(60), { nodes: [nodeRecord('a')] });
    await history.flush();
    expect(history.status().state).toBe('recording');
    expect(await gaps(history)).toMatchObject([span(0, 60)]);
    expect(await history.viewsAt(KEY, second(60))).toHaveLength(1);
  });

  test('of two servers one writes, and the other takes over when it stops', async () => {
    const store = await newStore();
    const both = await Promise.all([store.open(), store.open()]);
    await waitFor('a writer', () => both.some((history) => history.status().state === 'recording'));
    const [writer, standby] = both.toSorted((a, b) => a.status().state.localeCompare(b.status().state));
    expect(standby.status().state).toBe('standby');
    for (const history of both) new LiveCluster({ nodes: [nodeRecord('a')] }).watch(history, second(0));
    await writer.flush();
    expect(await standby.stateAt(KEY, store.at(5))).toEqual({
      rows: [nodeRecord('a').row],
      findings: [],
      services: [],
    });

    await writer.close();
    await waitFor('the takeover', () => standby.status().state === 'recording');
    await standby.flush();
    expect(await store.count('node_views')).toBe(1);
    expect(await gaps(standby)).toEqual([]);
  });

  test('a newer format is refused at start, and stops a writer that is running', async () => {
    const store = await newStore();
    const history = await store.open();
    await store.query('update portlight_format set version = 999');
    await expect(store.open()).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(/newer/) });
    await waitFor('the pause', () => history.status().state === 'paused');
    expect(history.status().reason).toMatch(/format 999/);
  });
});
