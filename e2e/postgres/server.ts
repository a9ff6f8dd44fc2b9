import { spawnSync, type SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, chownSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { freePort, retryWhilePortTaken } from '@/e2e/lab/ports';
import { startProgram, type Program } from '@/e2e/lab/program';
import { started } from '@/e2e/lab/started';
import { scratchFolder } from '@/e2e/lab/tether';
import { isRoot, tool } from '@/e2e/lab/tools';
import { writeCertificates } from './certificates';

const NOBODY = 65534;

/** PostgreSQL refuses to run as root, so root runs it as nobody. */
export function asServerUser(path: string, args: string[], cwd: string): [string, string[], SpawnOptions] {
  if (!isRoot) return [path, args, { cwd }];
  const account = { uid: NOBODY, gid: NOBODY };
  if (spawnSync(path, ['--version'], account).error) {
    // nobody cannot read a program in root's home folder, so it runs as root, mapped to nobody in a user namespace.
    return [tool('unshare'), [`--map-user=${NOBODY}`, `--map-group=${NOBODY}`, path, ...args], { cwd }];
  }
  chownSync(cwd, NOBODY, NOBODY);
  return [path, args, { cwd, ...account }];
}

/** A real PostgreSQL on loopback, behind a password. */
export class Postgres {
  readonly password = randomBytes(12).toString('hex');
  port = 0;
  private readonly folder = scratchFolder('postgres');
  private readonly programs = dirname(realpathSync(tool('postgres')));
  private program?: Program;
  private databases = 0;

  async initialize() {
    writeFileSync(join(this.folder.path, 'password'), this.password, { mode: 0o644 });
    const flags = [
      '--username=portlight',
      '--pwfile=password',
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--no-locale',
    ];
    const initdb = this.run('initdb', [...flags, '--no-sync', 'data']);
    if ((await initdb.exited) !== 0) throw new Error(`initdb failed:\n${initdb.output}`);
    await retryWhilePortTaken(async () => {
      this.port = await freePort();
      await this.start();
    });
  }

  /** One of the programs that come with the server, such as pg_dump. */
  tool(name: string) {
    return join(this.programs, name);
  }

  url(database: string, port = this.port) {
    return `postgres://portlight:${this.password}@127.0.0.1:${port}/${database}`;
  }

  /** Gives the name of a new, empty database. */
  async createDatabase() {
    const name = `history_${++this.databases}`;
    await queryPostgres(this.url('postgres'), `create database ${name}`);
    return name;
  }

  async start() {
    const flags = ['-D', 'data', '-h', '127.0.0.1', '-p', String(this.port), '-k', '', '-F'];
    this.program = this.run('postgres', flags);
    await this.program.untilOutput(/ready to accept connections/);
  }

  /** Gives it a certificate for `localhost`, and the path of its private CA's. With `only`, it refuses plain connections. */
  async useTls({ only = false } = {}) {
    const data = join(this.folder.path, 'data');
    const authority = await writeCertificates(data);
    const { uid, gid } = statSync(data);
    chownSync(join(data, 'server.key'), uid, gid);
    appendFileSync(join(data, 'postgresql.conf'), 'ssl = on\n');
    writeFileSync(join(data, 'pg_hba.conf'), `${only ? 'hostssl' : 'host'} all all 127.0.0.1/32 scram-sha-256\n`);
    await this.program?.kill('SIGINT');
    await this.start();
    return authority;
  }

  /** Ends it as a crash would. `start` brings it back with its data. */
  async crash() {
    await this.program?.kill('SIGQUIT');
  }

  async stop() {
    await this.crash();
    await this.folder.remove();
  }

  private run(name: string, args: string[]) {
    return startProgram(...asServerUser(this.tool(name), args, this.folder.path));
  }
}

export async function queryPostgres(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

export function startPostgres(): Promise<Postgres> {
  return started(new Postgres(), (postgres) => postgres.initialize());
}
