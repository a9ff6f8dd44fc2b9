import { expect, test } from 'vitest';
import { sqliteStore } from '@/e2e/postgres/stores';
import { WatchedCluster } from '@/lib/fleet/watched-cluster';
import { END, format1Contents, installFormat1 } from '@/lib/history/format-1.fixture';
import { time } from '@/lib/history/records.fixture';
import { apiOver } from './api.fixture';

test('an incident that release 0.1 stored opens whole, and gets its end from the history beside it', async () => {
  const store = sqliteStore();
  installFormat1(store.place.dataDir);
  const history = await store.open({ now: () => END });
  const settings = { graceMs: 0, silentAfterMs: 0 };
  const cluster = new WatchedCluster({ name: 'prod', settings, history, now: () => END });
  cluster.key = await history.clusterKey('prod');
  const { json, text } = apiOver(history, () => cluster);
  const [{ clusterKey, ...stored }] = format1Contents().incidents;
  const path = `/incidents/${stored.id}`;

  expect(await json(path)).toMatchObject(stored);
  const { members } = await json(`${path}/members`);
  expect(members).toHaveLength(stored.findings.length);
  expect(members.find(({ node }) => node === 'a').times).toMatchObject({ began: time(30), ended: time(150) });
  expect((await text(`${path}/export`)).match(/\| a \| Cleared: .*/g)).toHaveLength(1);
});
