import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startProgram } from '@/e2e/lab/program';
import { PORTLIGHT } from '@/e2e/lab/root';
import { postgresStore, sqliteStore, withPostgres } from '@/e2e/postgres/stores';
import { END, format1Contents, installFormat1, readEverything } from '@/lib/history/format-1.fixture';
import { KEY, LiveCluster } from '@/lib/history/live-cluster.fixture';
import { nodeRecord } from '@/lib/history/records.fixture';

const now = () => END;

withPostgres('copy-history', (server) => {
  async function copy(dataDir, databaseUrl) {
    const program = startProgram(process.execPath, [
      PORTLIGHT,
      'copy-history',
      '--data-dir',
      dataDir,
      '--database-url',
      databaseUrl,
    ]);
    const code = await program.exited;
    expect(program.output).not.toContain(server().password);
    return { code, output: program.output };
  }
  const refusal = (message) => ({ code: 2, output: expect.stringMatching(message) });

  async function stores() {
    const source = sqliteStore();
    installFormat1(source.place.dataDir);
    const target = await postgresStore(server());
    return { source, target, run: () => copy(source.place.dataDir, target.place.databaseUrl) };
  }

  test('moves everything once, and the copy can be written to, dumped and restored', async () => {
    const { source, target, run } = await stores();
    expect(await run()).toMatchObject({ code: 0 });
    expect(await run()).toEqual(refusal(/already holds history/));

    const restored = await postgresStore(server());
    const dump = join(source.place.dataDir, 'history.dump');
    const client = (name, ...args) => promisify(execFile)(server().tool(name), args);
    await client('pg_dump', '--format=custom', `--file=${dump}`, target.place.databaseUrl);
    await client('pg_restore', '--no-owner', '--single-transaction', `--dbname=${restored.place.databaseUrl}`, dump);

    for (const store of [target, restored]) {
      const history = await store.open({ now });
      expect(await readEverything(history)).toMatchObject(format1Contents());
      new LiveCluster({ nodes: [nodeRecord('new')] }).watch(history, END + 1000);
      await history.flush();
      expect((await history.stateAt(KEY, END + 1000)).rows).toMatchObject([{ name: 'new' }]);
    }
  });

  test('a failure at the last table leaves the target empty', async () => {
    const { target, run } = await stores();
    await (await target.open()).close();
    await target.query('alter table secrets add constraint full_up check (false)');
    expect(await run()).toEqual(refusal(/Nothing was copied/));
    expect([await target.count('clusters'), await target.count('incidents')]).toEqual([0, 0]);
  });

  test('refuses a source or target in use, and a folder without history', async () => {
    const { source, target, run } = await stores();
    const running = await source.open({ now });
    expect(await run()).toEqual(refusal(/server is using/));
    await running.close();
    await target.open();
    expect(await run()).toEqual(refusal(/server is writing/));

    const mistyped = join(source.place.dataDir, 'mistyped');
    expect(await copy(mistyped, target.place.databaseUrl)).toEqual(refusal(/no history in/));
    expect(existsSync(mistyped)).toBe(false);
  });
});
