import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { sqliteStore } from '@/e2e/postgres/stores';
import { filesIn } from './database/data-dir';
import { KEY, LiveCluster } from './live-cluster.fixture';
import { openHistory } from './open';
import { newIncident, nodeRecord, second, span } from './records.fixture';

const refusal = (message) => ({ name: 'InputError', message: expect.stringMatching(message) });
const NEWER = 'create table portlight_format (version); insert into portlight_format values (999)';

test.each([
  ['a newer format', (file) => new Sqlite(file).exec(NEWER).close(), /format 999, from a newer Portlight/],
  ["another program's database", (file) => new Sqlite(file).exec('create table t (c)').close(), /another program/],
  ['a file that is no database', (file) => writeFileSync(file, 'notes\n'.repeat(100)), /not a database/],
])('%s is refused untouched', async (_, make, message) => {
  const store = sqliteStore();
  const { database } = filesIn(store.place.dataDir);
  make(database);
  const before = readFileSync(database);
  await expect(store.open()).rejects.toMatchObject(refusal(message));
  expect(readFileSync(database).equals(before)).toBe(true);
});

test('a newer format that a crash left in the log is refused with both files untouched', async () => {
  const store = sqliteStore();
  const { database } = filesIn(store.place.dataDir);
  const running = new Sqlite(`${database}.original`).exec(`pragma journal_mode = wal; ${NEWER}`);
  for (const suffix of ['', '-wal']) copyFileSync(`${database}.original${suffix}`, database + suffix);
  running.close();
  const contents = () => Buffer.concat([readFileSync(database), readFileSync(`${database}-wal`)]);
  const before = contents();
  await expect(store.open()).rejects.toMatchObject(refusal(/newer/));
  expect(contents().equals(before)).toBe(true);
});

test('a data folder is made private, and one that cannot be used is named', async () => {
  const store = sqliteStore();
  const dataDir = join(store.place.dataDir, 'new/folder');
  await store.open({ dataDir });
  const { database } = filesIn(dataDir);
  expect([dataDir, database].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  await expect(store.open({ dataDir: join(database, 'below') })).rejects.toMatchObject(refusal(/below.*--data-dir/));
  mkdirSync(filesIn(store.place.dataDir).database);
  await expect(store.open()).rejects.toMatchObject(refusal(/history.db is not a file/));
});

test.each([
  'mysql://u:hunter2@127.0.0.1/db',
  'postgres://u:hunter2@127.0.0.1:port/db',
  'postgres://u:hunter2#@127.0.0.1/db',
])('the URL %s is refused without its password', async (databaseUrl) => {
  const error = await openHistory({ databaseUrl, retentionMs: 1000 }).catch((error) => error);
  expect(error).toMatchObject(refusal(/postgres:\/\/user/));
  expect(error.message).not.toContain('hunter2');
});

test('a locked database pauses history, which resumes from the live state after a gap', async () => {
  const store = sqliteStore();
  const errors = [];
  const history = await store.open({ onError: (error) => errors.push(error.message) });
  const live = new LiveCluster({ nodes: [nodeRecord('a')] }).watch(history, second(0));
  await history.flush();
  await store.count('nodes');
  const intruder = new Sqlite(filesIn(store.place.dataDir).database).exec('begin immediate');

  live.change(store.at(10), { nodes: [nodeRecord('b')], deleted: ['a'] });
  await Promise.all([
    history.flush(),
    expect(history.incidents.create(newIncident('refused'))).rejects.toMatchObject({ name: 'HistoryUnavailable' }),
  ]);
  expect(history.status()).toMatchObject({ state: 'paused', reason: expect.stringMatching(/locked/) });
  expect(await history.stateAt(KEY, second(10))).toMatchObject({ rows: [{ name: 'a' }], unwatchedSince: second(0) });

  store.at(20);
  intruder.close();
  await waitFor('history to resume', () => history.status().state === 'recording');
  expect((await history.stateAt(KEY, second(20))).rows).toMatchObject([{ name: 'b' }]);
  expect((await history.fleetTimeline(KEY, second(0), second(30))).gaps).toMatchObject([span(0, 20)]);
  expect(new Set(errors).size).toBe(1);
});

test('a replay into memory, faster than any heartbeat, has no gaps', async () => {
  let now = second(0);
  const history = await openHistory({ retentionMs: 1e12, now: () => now });
  const live = new LiveCluster().watch(history, now);
  for (let hour = 1; hour <= 20; hour++) {
    live.change((now = second(hour * 3600)), { nodes: [nodeRecord('a', { ports: { 80: hour } })] });
    await history.flush();
  }
  now += 60_000;
  expect(await history.fleetTimeline(KEY, second(0), now)).toMatchObject({ gaps: [] });
  await history.close();
});

test('a flush up to a moment waits for what was recorded by then, and for nothing later', async () => {
  const history = await sqliteStore().open();
  const live = new LiveCluster({ nodes: [nodeRecord('a')] }).watch(history, second(0));
  await history.flush(second(0));
  const namesAt = async (at) => (await history.stateAt(KEY, at)).rows.map(({ name }) => name);
  expect(await namesAt(second(0))).toEqual(['a']);

  live.change(second(10), { nodes: Array.from({ length: 500 }, (_, index) => nodeRecord(`new-${index}`)) });
  const all = history.flush();
  await history.flush(second(9));
  expect(await namesAt(second(10))).not.toHaveLength(501);
  await history.flush(second(10));
  expect(await namesAt(second(10))).toHaveLength(501);
  await all;
});
