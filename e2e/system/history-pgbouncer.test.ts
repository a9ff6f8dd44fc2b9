import { describe, expect, test } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { waitFor } from '@/e2e/lab/wait';
import { startPgBouncer } from '@/e2e/postgres/pgbouncer';
import { Store, withPostgres } from '@/e2e/postgres/stores';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { newIncident, nodeRecord, second } from '@/lib/history/records.fixture';

const becomes = (history, state) => waitFor(`history to be ${state}`, () => history.status().state === state);

describe.skipIf(lacks('pgbouncer', 'openssl'))('behind PgBouncer', () =>
  withPostgres('PostgreSQL', (server) => {
    test.each([
      { pool_mode: 'session' },
      // Fewer connections than clients, each wiped after every transaction: nothing may rest on a session.
      { pool_mode: 'transaction', default_pool_size: 2, server_reset_query_always: 1, server_round_robin: 1 },
    ])('with $pool_mode pooling, replicas migrate once, record, and hand over', async (settings) => {
      const store = new Store({ databaseUrl: await startPgBouncer(server(), settings) });
      const replicas = await Promise.all([1, 2, 3].map(() => store.open()));
      const inState = (state) => replicas.filter((history) => history.status().state === state);
      const [[writer], standbys] = [inState('recording'), inState('standby')];
      expect(standbys).toHaveLength(2);

      new LiveCluster().watch(writer, second(0)).change(store.at(1), { nodes: [nodeRecord('a')] });
      await writer.flush();
      const id = await standbys[0].incidents.create(newIncident('kept'));
      expect((await standbys[1].stateAt(KEY, store.now)).rows).toHaveLength(1);
      expect(await standbys[1].incidents.list()).toMatchObject([{ id }]);
      expect(new Set(await Promise.all(replicas.map((history) => history.secret('session')))).size).toBe(1);

      await Promise.all([writer.close(), standbys[0].close()]);
      await becomes(standbys[1], 'recording');
    });

    test('a wrong setting stops the start, though PgBouncer gives every error the same code', async () => {
      const url = await startPgBouncer(server(), { pool_mode: 'transaction', client_tls_sslmode: 'require' });
      for (const [databaseUrl, cause] of [
        [url.replace(server().password, 'wrong'), /authentication failed/],
        [url.replace('portlight:', 'nobody:'), /authentication failed/],
        [`${url}_absent`, /no such database/],
        [`${url}?sslmode=disable`, /SSL required/],
        [`${url}?options=-c%20search_path%3Dx`, /unsupported startup parameter/],
        [await startPgBouncer(server(), { pool_mode: 'statement' }), /statement pooling/],
      ]) {
        await expect(new Store({ databaseUrl }).open()).rejects.toMatchObject({
          name: 'InputError',
          message: expect.stringMatching(cause),
        });
      }
      for (const mode of ['allow', 'require'])
        expect(await (await new Store({ databaseUrl: `${url}?sslmode=${mode}` }).open()).incidents.list()).toEqual([]);
    });

    test('a database that is down behind it is an outage', async () => {
      const settings = { pool_mode: 'transaction', client_login_timeout: 1, server_login_retry: 0.2 };
      const store = new Store({ databaseUrl: await startPgBouncer(server(), settings) });
      await server().crash();
      const history = await store.open();
      expect(history.status().state).toBe('paused');
      await server().start();
      await becomes(history, 'recording');
    });
  }),
);
