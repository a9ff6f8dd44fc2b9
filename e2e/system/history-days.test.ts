import { expect, test } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { eachStore } from '@/e2e/postgres/stores';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { MAX_POINTS } from '@/lib/history/reading/fleet-timeline';
import { MAX_GAPS } from '@/lib/history/reading/gaps';
import { MAX_SPANS } from '@/lib/history/reading/node-timeline';
import { finding, nodeRecord, second, span, time } from '@/lib/history/records.fixture';

const DAY = 86_400;
const STEP = 300;
const DAYS = 10;
const KEPT_DAYS = 8;
const END = DAYS * DAY;
const EARLIEST = END - KEPT_DAYS * DAY;

eachStore((newStore) => {
  test('ten days of changes and outages, past every limit, read back right', { timeout: 180_000 }, async () => {
    const store = await newStore();
    const recording = await store.open();
    const live = new LiveCluster({ nodes: [nodeRecord('quiet')], findings: [finding('quiet')] });
    live.watch(recording, second(0));
    // Every five minutes a port changes hands, and a fault comes or goes.
    for (let at = STEP; at <= END; at += STEP) {
      const fault = (at / STEP) % 2 ? { findings: [finding('a')] } : { cleared: [finding('a').id] };
      live.change(second(at), { nodes: [nodeRecord('a', { ports: { 80: at } })], ...fault });
      if (at % DAY === 0) await recording.flush();
    }
    store.at(END);
    await recording.close();
    // More outages than a timeline shows. Each through the writer would take a transaction of its own.
    const watches = Array.from({ length: MAX_GAPS + 100 }, (_, index) => END - 600 * index);
    await store.query(`update watches set ended_at = ${second(watches.at(-1) - 600)}`);
    await store.query(
      `insert into watches values ${watches.map((to) => `(1, ${second(to - 590)}, ${second(to)}, null)`)}`,
    );

    const history = await store.open({ retentionMs: KEPT_DAYS * DAY * 1000 });
    const expired = `select 1 from node_views where ended_at <= ${second(EARLIEST)} limit 1`;
    await waitFor('retention', async () => (await store.query(expired)).length === 0);
    expect(await history.earliest(KEY)).toBe(second(EARLIEST));

    for (let at = EARLIEST; at < END; at += DAY + STEP) {
      const [view] = await history.viewsAt(KEY, second(at + 1), ['a']);
      expect(view.listeners[0].owners[0].pid).toBe(at);
      expect((await history.stateAt(KEY, second(at + 1))).findings).toHaveLength(1 + ((at / STEP) % 2));
    }

    const whole = [second(EARLIEST), second(END)];
    const busy = await history.nodeTimeline(KEY, 'a', ...whole);
    expect([busy.truncated, busy.intervals.at(-1)]).toMatchObject([true, span(END)]);
    expect(busy.intervals.length + busy.findings.length).toBeLessThanOrEqual(MAX_SPANS + 1);
    expect((await history.nodeTimeline(KEY, 'quiet', ...whole)).findings).toMatchObject([span(0)]);

    const { points, gaps } = await history.fleetTimeline(KEY, ...whole);
    expect(points.length).toBeLessThanOrEqual(MAX_POINTS);
    expect([points[0].at, points.at(-1).nodes]).toEqual([time(EARLIEST), { 'duplicate-owner': 1 }]);
    // The outages that are not listed must not look like time that was watched.
    const oldest = time(watches.at(-1) - 595);
    expect(gaps.length).toBeLessThanOrEqual(MAX_GAPS + 1);
    expect(gaps.some(({ from, to }) => from <= oldest && oldest < to)).toBe(true);
  });
});
