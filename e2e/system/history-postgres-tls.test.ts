import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { writeCertificates } from '@/e2e/postgres/certificates';
import { Store, withPostgres } from '@/e2e/postgres/stores';
import { PostgresEngine } from '@/lib/history/database/postgres';

const MODES = ['', 'disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const USES_TLS = `select case when ssl then 'tls' else 'plain' end as way from pg_stat_ssl where pid = pg_backend_pid()`;

async function portlight(url) {
  const engine = new PostgresEngine(url);
  try {
    await engine.prepare();
    return (await sql.raw(USES_TLS).execute(engine.queries)).rows[0].way;
  } catch (error) {
    return error.name === 'InputError' ? 'refused' : `taken for an outage: ${error.message}`;
  } finally {
    await engine.close();
  }
}

withPostgres('sslmode', (server) => {
  const psql = (url) =>
    run(server().tool('psql'), ['-XAtw', '-c', USES_TLS, url]).then(
      (way) => way.trim(),
      () => 'refused',
    );
  const url = (mode, more = '') =>
    `${server().url('postgres')}?application_name=test${mode && `&sslmode=${mode}`}${more}`;

  async function expectAsPsql(urls, expected) {
    expect((await Promise.all(urls.map(psql))).join(' ')).toBe(expected);
    expect((await Promise.all(urls.map(portlight))).join(' ')).toBe(expected);
  }
  const everyMode = (more) => MODES.map((mode) => url(mode, more));

  test('without TLS on the server, each mode does what it does in psql', async () => {
    await expectAsPsql(everyMode(), 'plain plain plain plain refused refused refused');
  });

  test('so it does with a private CA, whether or not that is given', async () => {
    const authority = await server().useTls();
    await expectAsPsql(everyMode(), 'tls plain plain tls tls refused refused');
    await expectAsPsql(everyMode(`&sslrootcert=${authority}`), 'tls plain plain tls tls tls refused');
    await expectAsPsql([url('', '&ssl=true')], 'tls');
    vi.stubEnv('PGSSLMODE', 'verify-full');
    vi.stubEnv('PGSSLROOTCERT', authority);
    await expectAsPsql([url(''), url('').replace('127.0.0.1', 'localhost')], 'refused tls');
  });

  test("another CA's certificate is refused, and never leads to plain text", async () => {
    const folder = scratchFolder('ca');
    onTestFinished(folder.remove);
    const other = `&sslrootcert=${await writeCertificates(folder.path)}`;
    await expectAsPsql([url('require', other), url('verify-ca', other)], 'refused refused');
    await expect(new Store({ databaseUrl: url('prefer', other) }).open()).rejects.toThrow(/certificate.*sslrootcert/);
  });

  test('and where the server takes only TLS', async () => {
    await server().useTls({ only: true });
    await expectAsPsql(everyMode(), 'tls refused tls tls tls refused refused');
  });

  test('a wrong setting stops the start, and is named', async () => {
    const open = (databaseUrl) => new Store({ databaseUrl }).open();
    await expect(open(url('required'))).rejects.toThrow(/sslmode is "required"/);
    await expect(open(url('require', '&sslrootcert=/absent.crt'))).rejects.toThrow(/TLS settings.*absent\.crt/);
    await expect(open(url('').replace(server().password, 'wrong'))).rejects.toThrow(/authentication failed/);
    await expect(open(url('').replace(`:${server().password}`, ''))).rejects.toThrow(/password/);
    expect((await open(`${url('require')}\n`)).status().state).toBe('recording');
  });
});
