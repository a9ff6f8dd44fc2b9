import { expect, onTestFinished, test } from 'vitest';
import { eachStore, sqliteStore } from '@/e2e/postgres/stores';
import { FORMAT } from '@/lib/history/database/format';
import { format1 } from '@/lib/history/database/format-1';
import { PostgresEngine } from '@/lib/history/database/postgres';
import { END, format1Contents, installFormat1, readEverything } from '@/lib/history/format-1.fixture';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { nodeRecord } from '@/lib/history/records.fixture';

const now = () => END;

/** Gives PostgreSQL the tables of format 1, with the rows that release 0.1 wrote to the committed SQLite file. */
async function installInPostgres(databaseUrl) {
  const released = sqliteStore();
  installFormat1(released.place.dataDir);
  const engine = new PostgresEngine(databaseUrl);
  onTestFinished(() => engine.close());
  await format1(engine.queries, engine);
  for (const { name } of await released.query("select name from sqlite_master where type = 'table' order by rowid")) {
    await engine.queries.deleteFrom(name).execute();
    const rows = await released.query(`select * from ${name}`);
    await engine.queries.insertInto(name).values(rows).execute();
  }
}

eachStore((newStore) => {
  async function format1Store() {
    const store = await newStore();
    await (store.place.dataDir ? installFormat1(store.place.dataDir) : installInPostgres(store.place.databaseUrl));
    expect(await formatOf(store)).toBe(1);
    return store;
  }
  const formatOf = async (store) => (await store.query('select version from portlight_format'))[0].version;

  test('history of format 1 is migrated, opens whole, and goes on recording', async () => {
    const store = await format1Store();
    const history = await store.open({ now });
    expect(await formatOf(store)).toBe(FORMAT);
    expect(await readEverything(history)).toMatchObject(format1Contents());

    new LiveCluster({ nodes: [nodeRecord('new')] }).watch(history, END + 1000);
    await history.flush();
    expect((await history.stateAt(KEY, END + 1000)).rows).toMatchObject([{ name: 'new' }]);
    expect(await history.notifications.save('{}')).toBe(true);
  });

  test('a migration that fails half-way leaves format 1, and the next start finishes it', async () => {
    const store = await format1Store();
    await store.query('create table exposures (in_the_way integer)');
    const cause = await store.open({ now }).then(
      (history) => Promise.resolve(history.status().reason).finally(() => history.close()),
      (error) => error.message,
    );
    expect(cause).toMatch(/exposures"? already exists/);
    expect(await formatOf(store)).toBe(1);
    await expect(store.count('notifications')).rejects.toThrow(/notifications/);

    await store.query('drop table exposures');
    expect(await readEverything(await store.open({ now }))).toMatchObject(format1Contents());
  });
});
