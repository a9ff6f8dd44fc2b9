import { closeSync, openSync, renameSync, rmSync, writeSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { eachStore, sqliteStore } from '@/e2e/postgres/stores';
import { filesIn } from '@/lib/history/database/data-dir';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { finding, newIncident, nodeRecord, second, span, time } from '@/lib/history/records.fixture';
import { rewindHistory } from '@/lib/history/rewind-history';

const HOURS_8 = 8 * 3600;
const UNAVAILABLE = { name: 'HistoryUnavailable' };
const SILENCE = { findings: ['f'], reason: 'known', expiresAt: time(1000) };
const held = (pid) => ({ nodes: [nodeRecord('a', { ports: { 80: pid } })] });

async function watched(store) {
  const log = [];
  const history = await store.open({
    checkMs: 50,
    onError: (error) => log.push(error.message),
    onWarning: (message) => log.push(message),
  });
  const live = new LiveCluster(held(1)).watch(history, store.now);
  await history.flush();
  const becomes = (state) => waitFor(`history to be ${state}`, () => history.status().state === state);
  async function expectPaused(reason) {
    await becomes('paused');
    expect(history.status().reason).toMatch(reason);
    expect(log).toContainEqual(expect.stringMatching(reason));
  }
  return { history, live, log, becomes, expectPaused };
}

eachStore((newStore) => {
  test('a missing table shows before anyone needs it, refuses writes, and stops no recording', async () => {
    const store = await newStore();
    const { history, live, log, becomes, expectPaused } = await watched(store);
    const writes = {
      silences: () => history.silences.create(KEY, SILENCE),
      incidents: () => history.incidents.create(newIncident('refused')),
    };
    for (const [table, write] of Object.entries(writes)) {
      await store.query(`alter table ${table} rename to away`);
      await waitFor('the table to be named', () => history.status().reason?.includes(`table ${table} in`));
      await expectPaused(/is damaged .*restore a backup/);
      await expect(write()).rejects.toMatchObject(UNAVAILABLE);
      live.change(store.now++, { nodes: [nodeRecord(table)] });
      await history.flush();
      await store.query(`alter table away rename to ${table}`);
      await becomes('recording');
    }
    expect((await history.stateAt(KEY, store.now)).rows).toHaveLength(3);
    expect(log.at(-1)).toBe('History is recording again.');
  });

  test('a record that cannot be read shows until it is deleted', async () => {
    const store = await newStore();
    const { history, becomes, expectPaused } = await watched(store);
    const [{ id }, incident] = [
      await history.silences.create(KEY, SILENCE),
      await history.incidents.create(newIncident('t')),
    ];
    for (const [table, read, remove] of [
      ['silences', () => history.silences.list(KEY), () => history.silences.delete(KEY, id)],
      ['incident_contents', () => history.incidents.get(incident), () => history.incidents.delete(incident)],
    ]) {
      await store.query(`update ${table} set value = 'garbage'`);
      await expect(read()).rejects.toMatchObject(UNAVAILABLE);
      await expectPaused(/is damaged/);
      await remove();
      await becomes('recording');
    }
  });

  test('after the clock was ahead for long, history says so, and a rewind makes it record again', async () => {
    const store = await newStore();
    const { history, live, becomes, expectPaused } = await watched(store);
    live.change(store.at(10), { ...held(2), findings: [finding('a')] });
    live.change(store.at(HOURS_8), { nodes: [...held(3).nodes, nodeRecord('b')], cleared: [finding('a').id] });
    live.change(store.at(100), held(4));
    await history.flush();
    await expectPaused(/clock is behind history.*rewind-history/);

    store.at(110);
    expect(await rewindHistory(store.place, () => store.now)).toBeGreaterThan(0);
    live.change(store.at(120), held(5));
    await history.flush();
    await becomes('recording');
    live.change(store.at(130), held(6));
    await history.flush();

    const { intervals, findings, gaps } = await history.nodeTimeline(KEY, 'a', second(0), second(2 * HOURS_8));
    expect(intervals.map(({ owners }) => owners[0].pid).filter((pid) => pid !== 4)).toEqual([1, 2, 5, 6]);
    expect([intervals.at(-1), findings]).toMatchObject([span(130), [span(10, 110)]]);
    expect(gaps).toMatchObject([{ from: time(10) }]);
    expect(await history.stateAt(KEY, second(130))).toMatchObject({
      rows: [{ name: 'a' }, { name: 'b' }],
      findings: [],
    });
  });
});

describe('SQLite', () => {
  test('a data folder that is moved or removed acknowledges nothing more, on the writer and on a standby', async () => {
    const store = sqliteStore();
    const { dataDir } = store.place;
    const servers = [await watched(store), await watched(store)];
    const kept = await servers[0].history.incidents.create(newIncident('kept'));
    renameSync(dataDir, `${dataDir}-moved`);
    await servers[0]
      .expectPaused(/history.db was removed or replaced/)
      .finally(() => renameSync(`${dataDir}-moved`, dataDir));
    await servers[0].becomes('recording');

    rmSync(dataDir, { recursive: true });
    for (const { history, expectPaused } of servers) {
      await expect(history.incidents.create(newIncident('lost'))).rejects.toMatchObject(UNAVAILABLE);
      await expectPaused(/was removed or replaced.*restart Portlight/);
      expect(await history.incidents.list()).toMatchObject([{ id: kept }]);
    }
  });

  test.each(['silences', 'incidents'])('an overwritten page of %s is found', async (table) => {
    const store = sqliteStore();
    await (await store.open()).close();
    const [{ rootpage }] = await store.query(`select rootpage from sqlite_master where name = '${table}'`);
    const file = openSync(filesIn(store.place.dataDir).database, 'r+');
    writeSync(file, Buffer.alloc(8192, 0xff), 0, 8192, (rootpage - 1) * 8192);
    closeSync(file);
    await (await watched(store)).expectPaused(/is damaged .*malformed/);
  });
});
