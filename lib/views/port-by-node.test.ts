import { expect, test, vi } from 'vitest';
import { LiveCluster, KEY } from '@/lib/history/live-cluster.fixture';
import { catalog, HEALTHY, inUnit, live, pod, proc, service, socket } from '@/lib/diagnosis/node.fixture';
import { openHistory } from '@/lib/history/open';
import { byName } from '@/lib/model/names';
import { portReport } from './port-report';
import { FLEET, snapshotOf } from './snapshot.fixture';

const PARTIAL = { tcp: true, udp: false, sctp: false, processes: true };
const VIEWS = [
  ...FLEET,
  live([...HEALTHY, socket(8400, proc('backupd', 90, inUnit('weekly.service')))], { name: 'weekly' }),
  live([...HEALTHY, socket(40001, proc('rsync', 91, inUnit('sync.service')))], { name: 'random' }),
  live(HEALTHY, { name: 'declaring', pods: [pod('exporter', [8400])] }),
  { ...live(HEALTHY, { name: 'partial' }), complete: PARTIAL },
];
const PORTS = ['tcp', 'udp', 'sctp'].flatMap((protocol) =>
  [7, 8400, 10256, 30080, 40001].map((port) => ({ protocol, port })),
);
const reports = (snapshot) => Promise.all(PORTS.map((port) => portReport(snapshot, port, {}, catalog)));

test("the Port screen of a past moment is the live one, and reads no node's view", async () => {
  const now = snapshotOf(VIEWS, [service(30080)]);
  const history = await openHistory({ retentionMs: 1000, now: () => 1 });
  const nodes = now.rows.map((row) => ({ row, view: VIEWS.find(({ name }) => name === row.name) }));
  new LiveCluster({ nodes }).watch(history, 1);
  await history.flush();
  const past = { ...now, rows: (await history.stateAt(KEY, 1)).rows.sort(byName), views: vi.fn() };
  await history.close();

  expect(past.rows).toEqual(now.rows);
  expect(await reports(past)).toEqual(await reports(now));
  expect(past.views).not.toHaveBeenCalled();
});

test('rows as release 0.1 stored them give the same answers, through the views', async () => {
  const now = snapshotOf(VIEWS, [service(30080)]);
  const released = await reports({ ...now, rows: now.rows.map(({ users, ...row }) => row) });
  expect(released).toEqual(await reports(now));
  expect(released[1].holders.map(({ runsIn }) => runsIn)).toEqual(
    expect.arrayContaining(['nightly.service', 'weekly.service']),
  );
});
