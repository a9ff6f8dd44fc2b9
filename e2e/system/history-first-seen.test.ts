import { expect, test } from 'vitest';
import { eachStore } from '@/e2e/postgres/stores';
import { catalog, proc, service, socket } from '@/lib/diagnosis/node.fixture';
import { exposure } from '@/lib/views/exposure/exposure';
import { nodeRow } from '@/lib/views/node-row';
import { fleetOf, node } from '@/lib/views/pools.fixture';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { START } from '@/lib/history/records.fixture';

const record = (name, ...sockets) => {
  const view = node(name, sockets);
  return { view, row: nodeRow(view, 'a', catalog) };
};
const app = (at, pid = 90) => socket(at, proc('app', pid));

eachStore((newStore) => {
  test('a port keeps the time at which it was first open on any node, through restarts, moves and a new watch', async () => {
    const store = await newStore();
    const history = await store.open();
    const cluster = new LiveCluster({ nodes: [record('a-1', app('127.0.0.1:8080')), record('a-2')] }).watch(
      history,
      START,
    );
    const later = async (edit) => {
      cluster.change((store.now += 1000), edit);
      await history.flush();
    };
    await later({ nodes: [record('a-1', app(8080), app(40001))] });
    await later({ nodes: [record('a-1')], services: [service(30080)] });
    await later({ nodes: [record('a-2', app(8080, 91), app(40002, 91))] });
    cluster.recorder!.stoppedWatching((store.now += 1000));
    cluster.change(store.now, { nodes: [record('a-1', app(25))] });
    cluster.recorder!.watching((store.now += 1000));
    await history.flush();

    const fleet = fleetOf(
      cluster.nodes().map(({ view }) => view),
      cluster.services(),
    );
    const { ports } = await exposure(fleet, {}, { catalog, firstSeen: await history.firstSeen(KEY, store.now) });
    expect(
      ports.map(({ port, firstSeen, orEarlier }) => [port, (Date.parse(firstSeen!) - START) / 1000, orEarlier]),
    ).toEqual([
      [25, 5, undefined],
      [8080, 1, undefined],
      [10250, 0, true],
      [10256, 0, true],
      [30080, 2, undefined],
      [0, 1, undefined],
    ]);
    expect((await history.firstSeen(KEY, START)).size).toBe(2);
  });
});
