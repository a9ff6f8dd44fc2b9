import { expect, test } from 'vitest';
import { eachStore } from '@/e2e/postgres/stores';
import { MAX_POINTS } from '@/lib/history/reading/fleet-timeline';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { MAX_SPANS } from '@/lib/history/reading/node-timeline';
import { finding, nodeEvent, nodeRecord, second, span, time } from '@/lib/history/records.fixture';
import { npd, running } from '@/lib/history/recording/node-changes.fixture';
import { fleetTimelineSchema, nodeTimelineSchema } from '@/lib/model/timeline';

const a = (sketch) => ({ nodes: [nodeRecord('a', sketch)] });

eachStore((newStore) => {
  /** Records edits, each at its second; the first is the state at 0. */
  async function recorded(edits) {
    const history = await (await newStore()).open();
    const live = new LiveCluster(edits[0]).watch(history, second(0));
    for (const [at, edit] of Object.entries(edits).slice(1)) live.change(second(Number(at)), edit);
    await history.flush();
    return {
      node: async (from = 0, to = 9999) =>
        nodeTimelineSchema.parse(await history.nodeTimeline(KEY, 'a', second(from), second(to))),
      fleet: async (from = 0, to = 9999) =>
        fleetTimelineSchema.parse(await history.fleetTimeline(KEY, second(from), second(to))),
    };
  }

  test("a port's interval ends when its pids or its probe's verdict change, and only then", async () => {
    const { node } = await recorded({
      0: a({ ports: { 10256: 1 }, probe: 'healthy' }),
      10: a({ ports: { 10256: 1, 40000: 7 }, probe: 'healthy', labels: { other: 'label' } }),
      20: a({ ports: { 10256: 1 }, probe: 'failing' }),
      30: a({ ports: { 10256: 2 }, probe: 'failing' }),
    });
    expect((await node()).intervals).toMatchObject([
      { ...span(0, 20), port: 10256, probe: 'healthy', owners: [{ name: 'kube-proxy', pid: 1 }] },
      { ...span(20, 30), port: 10256, probe: 'failing', owners: [{ pid: 1 }] },
      { ...span(30), port: 10256, owners: [{ pid: 2 }] },
      { ...span(10, 20), port: 40000, random: true },
    ]);
    expect((await node(22, 25)).intervals).toMatchObject([span(20, 30)]);
  });

  test('reboots, upgrades and rollouts are on both timelines, and the fleet counts them', async () => {
    const on = (names, node, ...pods) => ({ nodes: names.map((name) => running(name, node, pods)) });
    const [old, upgraded] = [
      { bootId: '1', kernelVersion: '5.15' },
      { bootId: '2', kernelVersion: '6.8' },
    ];
    const { node, fleet } = await recorded({
      0: on(['a', 'b'], old, npd('v1')),
      10: on(['a', 'b'], old),
      20: on(['a'], old, npd('v2')),
      300: on(['b'], old, npd('v2')),
      1000: on(['a'], upgraded, npd('v2')),
      2000: on(['c'], { ...old, osImage: 'Flatcar' }),
      2010: on(['c'], { ...old, osImage: 'Flatcar' }, npd('v2')),
      5000: on(['b'], { ...old, bootId: '2' }, npd('v2')),
    });
    const rollout = { type: 'rollout', subject: 'apps/npd', before: 'npd v1', after: 'npd v2' };
    const upgrade = { type: 'upgrade', subject: 'kernelVersion', before: '5.15', after: '6.8' };
    const { changes } = await node();
    expect(changes).toHaveLength(3);
    expect(changes).toEqual(
      expect.arrayContaining([
        { ...rollout, at: time(20) },
        { ...upgrade, at: time(1000) },
        { type: 'reboot', at: time(1000) },
      ]),
    );
    expect((await node(30, 900)).changes).toBeUndefined();
    const once = (at) => ({ ...span(at, at), count: 1 });
    expect((await fleet(0, 20_000)).changes).toEqual([
      { ...rollout, ...span(20, 300), count: 2 },
      { type: 'reboot', ...once(1000) },
      { ...upgrade, ...once(1000) },
      { type: 'new-version', subject: 'osImage', after: 'Flatcar', ...once(2000) },
      { type: 'reboot', ...once(5000) },
    ]);
  });

  test("a finding's versions are one span, and one that never opened is left out", async () => {
    const { id } = finding('a');
    const { node, fleet } = await recorded({
      0: a({}),
      5: { findings: [finding('a', { state: 'pending' })] },
      7: { cleared: [id] },
      10: { findings: [finding('a', { state: 'pending' })] },
      20: { findings: [finding('a')] },
      30: { findings: [finding('a', { state: 'silenced', summary: 'Three now.' })] },
      40: { cleared: [id] },
      50: { findings: [finding('a')] },
    });
    expect((await node()).findings).toMatchObject([{ ...span(10, 40), id, summary: 'Three now.' }, span(50)]);
    expect((await fleet()).points.map(({ at }) => at)).toEqual([0, 20, 40, 50].map(time));
  });

  test("an event is timed by the server's clock, and stays one event when it repeats, expires or returns", async () => {
    const event = (count) => a({ events: [nodeEvent(count, { lastAt: '1999-01-01T00:00:00Z' })] });
    const { node } = await recorded({
      0: a({}),
      10: event(1),
      20: event(73391),
      30: a({}),
      40: event(73391),
      50: a({}),
    });
    expect((await node()).events).toMatchObject([{ at: time(10), seenAt: time(20), count: 73391 }]);
    expect((await node(0, 5)).events).toEqual([]);
  });

  test('a deleted node keeps its past, and a recreated one is another life', async () => {
    const { node } = await recorded({
      0: a({ uid: '1' }),
      10: { deleted: ['a'] },
      20: a({ uid: '2' }),
      30: a({ uid: '3' }),
    });
    const { lives, intervals } = await node();
    expect(lives).toEqual([
      { ...span(0, 10), uid: '1' },
      { ...span(20, 30), uid: '2' },
      { ...span(30), uid: '3' },
    ]);
    expect(intervals[0]).toMatchObject(span(0, 10));
  });

  test("an agent's gap begins when it was last heard, and does not split its ports", async () => {
    const { node } = await recorded({
      0: a({ probe: 'healthy' }),
      100: a({ sight: 'stale', heardAt: time(10) }),
      200: a({ probe: 'healthy' }),
    });
    expect(await node()).toMatchObject({ gaps: [{ ...span(10, 200), cause: 'agent' }], intervals: [span(0)] });
  });

  test('the fleet counts a node once for each kind of fault, and no notes', async () => {
    const note = finding('a', { kind: 'ephemeral-overlap', severity: 'info' });
    const { fleet } = await recorded({
      0: { findings: [finding('a'), finding('a', { id: 'another' }), note] },
      10: { findings: [finding('b'), finding(null, { kind: 'unschedulable-host-port' })] },
      20: { cleared: [finding('a').id] },
    });
    expect((await fleet(5)).points).toEqual([
      { at: time(5), nodes: { 'duplicate-owner': 1 } },
      { at: time(10), nodes: { 'duplicate-owner': 2, 'unschedulable-host-port': 1 } },
    ]);
  });

  test('crowded timelines are cut to the latest spans, and thinned without losing a spike', async () => {
    const last = MAX_SPANS + 100;
    const edits = Array.from({ length: last + 1 }, (_, at) => ({
      ...a({ ports: { 80: at } }),
      ...(at % 2 ? { findings: [finding('a')] } : { cleared: [finding('a').id] }),
    }));
    edits[701].findings.push(finding('b'));
    edits[702].cleared.push(finding('b').id);
    const { node, fleet } = await recorded(edits);

    const { truncated, from, intervals, findings } = await node();
    expect(truncated).toBe(true);
    expect(intervals.length + findings.length).toBeLessThanOrEqual(MAX_SPANS + 1);
    expect([intervals[0].from, intervals.at(-1).from]).toEqual([from, time(last)]);
    expect((await node(0, 100)).truncated).toBeUndefined();

    const { points } = await fleet();
    expect(points.length).toBeLessThanOrEqual(MAX_POINTS);
    expect(points.filter(({ nodes }) => nodes['duplicate-owner'] === 2)).toHaveLength(1);
    expect(points.at(-1)).toEqual({ at: time(last), nodes: {} });
  });

  test('a node with 50,000 listeners is stored, and its timeline keeps the named ports', async () => {
    const ports = Object.fromEntries(Array.from({ length: 50_000 }, (_, index) => [index + 1, 1]));
    const { node } = await recorded({ 0: { ...a({ ports }), findings: [finding('a')] } });
    const { truncated, intervals, findings } = await node();
    expect([truncated, findings.length, intervals.some(({ random }) => random)]).toEqual([true, 1, false]);
  });
});
