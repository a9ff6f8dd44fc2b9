import { execFile, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, cpSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort, retryWhilePortTaken } from '@/e2e/lab/ports';
import { startProgram, type Program } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { isRoot, tool } from '@/e2e/lab/tools';

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;
const ACCOUNT = isRoot ? { uid: NOBODY, gid: NOBODY } : {};

/** A real PostgreSQL on loopback, behind a password. */
export class Postgres {
  readonly password = randomBytes(12).toString('hex');
  port = 0;
  private readonly folder = scratchFolder('postgres');
  private readonly options = { ...ACCOUNT, cwd: this.folder.path };
  private programs = dirname(realpathSync(tool('postgres')));
  private program?: Program;
  private databases = 0;

  async initialize() {
    const { path } = this.folder;
    if (isRoot) chownSync(path, NOBODY, NOBODY);
    // A copy installed in root's home folder is out of another user's reach.
    if (isRoot && spawnSync(this.tool('postgres'), ['--version'], this.options).error) {
      cpSync(dirname(this.programs), join(path, 'programs'), { recursive: true, verbatimSymlinks: true });
      this.programs = join(path, 'programs/bin');
    }
    writeFileSync(join(path, 'password'), this.password, { mode: 0o644 });
    const flags = [
      '--username=portlight',
      '--pwfile=password',
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--no-locale',
    ];
    await promisify(execFile)(this.tool('initdb'), [...flags, '--no-sync', 'data'], this.options);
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
    this.program = startProgram(this.tool('postgres'), flags, this.options);
    await this.program.untilOutput(/ready to accept connections/);
  }

  /** Ends it as a crash would. `start` brings it back with its data. */
  async crash() {
    await this.program?.kill('SIGQUIT');
  }

  async stop() {
    await this.crash();
    await this.folder.remove();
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

export async function startPostgres(): Promise<Postgres> {
  const postgres = new Postgres();
  try {
    await postgres.initialize();
    return postgres;
  } catch (error) {
    await postgres.stop();
    throw error;
  }
}
