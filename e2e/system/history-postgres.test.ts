import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { startRelay } from '@/e2e/lab/relay';
import { waitFor } from '@/e2e/lab/wait';
import { postgresStore, Store, withPostgres } from '@/e2e/postgres/stores';
import { Database } from '@/lib/history/database/database';
import { Lease } from '@/lib/history/database/lease';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { PostgresEngine } from '@/lib/history/database/postgres';
import { newIncident, nodeRecord, second } from '@/lib/history/records.fixture';

const becomes = (history, state) => waitFor(`history to be ${state}`, () => history.status().state === state);

withPostgres('PostgreSQL', (server) => {
  test('replicas that start together on an empty database migrate it once', async () => {
    const store = await postgresStore(server());
    const replicas = await Promise.all([1, 2, 3, 4].map(() => store.open()));
    expect(replicas.map((history) => history.status().state).sort()).toEqual([
      'recording',
      'standby',
      'standby',
      'standby',
    ]);
  });

  test('a wrong password or database is refused at start, without the password', async () => {
    const postgres = server();
    const wrong = postgres.url('postgres').replace(postgres.password, 'hunter2');
    for (const [databaseUrl, cause] of [
      [wrong, /authentication failed/],
      [postgres.url('absent'), /"absent" does not exist/],
    ]) {
      const error = await new Store({ databaseUrl }).open().catch((error) => error);
      expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(cause) });
      expect(error.message).not.toMatch(new RegExp(`hunter2|${postgres.password}`));
    }
  });

  test('history starts while the database is down, and recovers from a stall and from a crash', async () => {
    const postgres = server();
    const relay = await startRelay(postgres.port);
    onTestFinished(() => relay.stop());
    const store = new Store({ databaseUrl: postgres.url(await postgres.createDatabase(), relay.port) });
    relay.cut();
    const history = await store.open();
    const live = new LiveCluster().watch(history, second(0));

    const outages = [
      [() => {}, () => relay.restore()],
      [() => relay.stall(), () => relay.restore()],
      [() => postgres.crash(), () => postgres.start()],
    ];
    const ids = [];
    for (const [index, [begin, end]] of outages.entries()) {
      await begin();
      live.change(store.at(index * 10), { nodes: [nodeRecord(`node-${index}`)] });
      await Promise.all([
        becomes(history, 'paused'),
        expect(history.incidents.create(newIncident('refused'))).rejects.toMatchObject({ name: 'HistoryUnavailable' }),
      ]);
      expect(history.status().reason).toMatch(/^PostgreSQL at 127.0.0.1:\d+ cannot be used: \w/);
      store.at(index * 10 + 5);
      await end();
      await becomes(history, 'recording');
      expect((await history.stateAt(KEY, store.now)).rows).toHaveLength(index + 1);
      ids.unshift(await history.incidents.create(newIncident('kept')));
    }
    expect((await history.incidents.list()).map(({ id }) => id)).toEqual(ids);
    expect((await history.fleetTimeline(KEY, second(0), store.now)).gaps).toHaveLength(2);
    expect(await store.count('node_views')).toBe(3);
  });

  test('a writer whose lease has passed to another can write nothing', async () => {
    const store = await postgresStore(server());
    const engine = new PostgresEngine(store.place.databaseUrl);
    onTestFinished(() => engine.close());
    const [old, next] = [1, 2].map(() => new Lease(new Database(engine)));
    expect([await old.acquire(), await next.acquire()]).toEqual([true, false]);
    await store.query('update writer_lease set expires_at = 0');
    expect(await next.acquire()).toBe(true);
    const write = (queries) => queries.insertInto('secrets').values({ name: 'stale', value: '' }).execute();
    await expect(old.write(write)).rejects.toThrow(/lease/);
    expect(await store.count('secrets')).toBe(0);
  });

  test('a writer that stopped half-way through sending a statement is thrown off the lease', async () => {
    const store = await postgresStore(server());
    await (await store.open()).close();
    const frozen = new pg.Client(store.place.databaseUrl).on('error', () => {});
    await frozen.connect();
    await frozen.query("begin; update writer_lease set holder = 'frozen'");
    frozen.connection.parse({ text: 'select 1' });

    await becomes(await store.open(), 'recording');
    await expect(frozen.query('commit')).rejects.toThrow();
  });
});
