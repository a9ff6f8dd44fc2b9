import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { freePort, retryWhilePortTaken } from '@/e2e/lab/ports';
import { startProgram } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool, unpackedLibraries } from '@/e2e/lab/tools';
import { writeCertificates } from './certificates';
import { asServerUser, type Postgres } from './server';

/** A real PgBouncer before one new database, for the length of a test. Gives that database's URL through it. */
export async function startPgBouncer(postgres: Postgres, settings: Record<string, string | number>) {
  const database = await postgres.createDatabase();
  const folder = scratchFolder('pgbouncer');
  onTestFinished(folder.remove);
  writeFileSync(join(folder.path, 'users'), `"portlight" "${postgres.password}"\n`);
  if (settings.client_tls_sslmode) {
    await writeCertificates(folder.path);
    chmodSync(join(folder.path, 'server.key'), 0o644);
    settings = { ...settings, client_tls_cert_file: 'server.crt', client_tls_key_file: 'server.key' };
  }
  return retryWhilePortTaken(async () => {
    const port = await freePort();
    const listening = { listen_addr: '127.0.0.1', listen_port: port, unix_socket_dir: '' };
    const all = { ...listening, auth_type: 'scram-sha-256', auth_file: 'users', ...settings };
    const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
    const databases = `[databases]\n${database} = host=127.0.0.1 port=${postgres.port}`;
    writeFileSync(join(folder.path, 'pgbouncer.ini'), [databases, '[pgbouncer]', ...lines, ''].join('\n'));
    const env = { ...process.env, LD_LIBRARY_PATH: unpackedLibraries('pgbouncer') };
    const [path, args, options] = asServerUser(tool('pgbouncer'), ['pgbouncer.ini'], folder.path);
    const program = startProgram(path, args, { ...options, env });
    onTestFinished(async () => void (await program.kill()));
    await program.untilOutput(/process up/);
    return postgres.url(database, port);
  });
}
