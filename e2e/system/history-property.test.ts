import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eachStore } from '@/e2e/postgres/stores';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { finding, nodeRecord, service } from '@/lib/history/records.fixture';

const RETENTION_MS = 20;
const NAMES = ['a', 'b', 'c'];

const name = fc.constantFrom(...NAMES);
const few = (item) => fc.array(item, { maxLength: 2 });
const sketch = fc.record({
  ports: fc.dictionary(fc.constantFrom('80', '10256', '40000', '40001'), fc.constantFrom(1, 2), {
    noNullPrototype: true,
  }),
  uid: fc.constantFrom('1', '2'),
  labels: fc.constantFrom({}, { pool: 'a' }),
  probe: fc.constantFrom(undefined, 'failing'),
});
const anyFinding = fc
  .tuple(fc.option(name), fc.constantFrom('duplicate-owner', 'port-conflict'), fc.constantFrom('pending', 'open'))
  .map(([node, kind, state]) => finding(node, { kind, state }));
const edit = fc.record({
  nodes: few(fc.tuple(name, sketch).map(([node, how]) => nodeRecord(node, how))),
  deleted: fc.array(name, { maxLength: 1 }),
  findings: few(anyFinding),
  cleared: few(anyFinding.map(({ id }) => id)),
  services: fc.constantFrom(undefined, undefined, [], [service(30080)]),
});
const step = fc.record({
  wait: fc.integer({ min: 0, max: 3 }),
  action: fc.constantFrom('change', 'change', 'change', 'change', 'flush', 'stop', 'watch', 'watch', 'restart'),
  edit,
});

const sorted = (items, key) => items.toSorted((a, b) => a[key].localeCompare(b[key]));
const holders = (view) => view?.listeners.map(({ port, owners }) => [port, owners[0].pid]) ?? [];

/** Plays the steps, and notes what was live, and whether it was watched, from each moment on. */
async function play(store, key, steps) {
  const open = () => store.open({ retentionMs: RETENTION_MS });
  let history = await open();
  const live = new LiveCluster().watch(history, store.now, key);
  const moments = [];
  let unwatchedSince;
  const note = () => {
    const seen = { records: live.nodes(), findings: live.findings(), services: live.services() };
    moments.push({ ...(unwatchedSince ? moments.at(-1) : seen), at: store.now, unwatchedSince });
  };
  note();
  for (const { wait, action, edit } of steps) {
    store.now += wait;
    if (action === 'change') live.change(store.now, edit);
    if (action === 'flush') await history.flush();
    if (action === 'watch') live.recorder.watching(store.now);
    if (action === 'stop') live.recorder.stoppedWatching(store.now);
    if (action === 'restart') {
      await history.close();
      history = await open();
      live.recorder = history.track(key, live);
    }
    if (action === 'watch') unwatchedSince = undefined;
    if (action === 'stop' || action === 'restart') unwatchedSince ??= store.now;
    note();
  }
  await history.flush();
  return { history, moments };
}

eachStore((newStore) => {
  test('the state read back at any retained moment is the state that was live then', async () => {
    const store = await newStore();
    let run = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 30, size: 'max' }), async (steps) => {
      const key = `${KEY}-${run++}`;
      const { history, moments } = await play(store, key, steps);
      try {
        const earliest = await history.earliest(key);
        expect(earliest).toBe(Math.max(moments[0].at, store.now - RETENTION_MS));
        const timelines = await Promise.all(NAMES.map((node) => history.nodeTimeline(key, node, earliest, store.now)));
        for (let at = earliest; at <= store.now; at++) {
          const { records, findings, services, unwatchedSince } = moments.findLast((moment) => moment.at <= at);
          const past = await history.stateAt(key, at);
          const views = sorted(
            records.map(({ view }) => view),
            'name',
          );
          expect(past.rows).toEqual(
            sorted(
              records.map(({ row }) => row),
              'name',
            ),
          );
          expect(sorted(past.findings, 'id')).toEqual(sorted(findings, 'id'));
          expect([past.services, past.unwatchedSince]).toEqual([services, unwatchedSince]);
          expect(await history.viewsAt(key, at)).toEqual(views);
          expect(await history.labelsAt(key, at)).toEqual(new Map(views.map(({ name, node }) => [name, node.labels])));

          const covers = ({ from, to }) => Date.parse(from) <= at && (to === null || at < Date.parse(to));
          for (const { node, intervals, gaps } of timelines) {
            expect(holders({ listeners: intervals.filter(covers) })).toEqual(
              holders(views.find(({ name }) => name === node)),
            );
            expect(gaps.some(covers)).toBe(unwatchedSince !== undefined);
          }
        }
      } finally {
        await history.close();
      }
    });
    await fc.assert(property, { seed: 10256, numRuns: 25 });
    const [{ pruned }] = await store.query('select max(pruned_at) as pruned from clusters');
    expect(Number(pruned)).toBeGreaterThan(0);
  }, 600_000);
});
