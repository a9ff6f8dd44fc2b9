import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { startProgram } from '@/e2e/lab/program';
import { PORTLIGHT } from '@/e2e/lab/root';
import { startServer, untilListening } from '@/e2e/lab/serve';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { postgresStore, withPostgres } from '@/e2e/postgres/stores';

const get = async (url, path) => (await fetch(`${url}/api/v1${path}`)).json();
const status = async (url) => (await get(url, '/clusters')).history;
const becomes = (url, state) => waitFor(`history to be ${state}`, async () => (await status(url)).state === state);
const createIncident = (url, cluster) =>
  fetch(`${url}/api/v1/incidents`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ cluster, title: 'kept' }),
  });

/** Stops the writer once it holds the lease's row in a transaction that waits for a table. */
async function freezeInTransaction(store, { program }) {
  const blocker = new pg.Client(store.place.databaseUrl);
  await blocker.connect();
  await blocker.query('begin; lock table watches in exclusive mode');
  const waiting = "select 1 from pg_locks where relation = 'watches'::regclass and not granted";
  await waitFor('the writer to wait', async () => (await blocker.query(waiting)).rowCount);
  await program.signal('SIGSTOP');
  await blocker.end();
}

withPostgres('two replicas', (server) => {
  test.skipIf(lacks('control-plane'))('one takes over from a frozen writer, and from a killed one', async () => {
    const [store, plane] = await Promise.all([postgresStore(server()), startControlPlane()]);
    onTestFinished(() => plane.stop());
    const hold = (pid) =>
      plane.api.apply({
        apiVersion: 'portlight.dev/v1alpha1',
        kind: 'SocketTable',
        metadata: { name: 'a' },
        spec: { listeners: [{ protocol: 'tcp', address: '::', port: 80, owners: [{ name: 'nginx', pid }] }] },
      });
    const pids = async ({ url }) =>
      (await get(url, '/clusters/lab/nodes/a/timeline')).intervals.map(({ owners }) => owners[0].pid);
    const recorded = (replica, pid) => waitFor(`pid ${pid}`, async () => (await pids(replica)).includes(pid));
    /** From the last renewal of the lease to the first write under the next, by the watches themselves. */
    const lastGapMs = async ({ url }) => {
      const { from, to } = (await get(url, '/clusters/lab/timeline')).gaps.at(-1);
      return Date.parse(to) - Date.parse(from);
    };

    await hold(1);
    const flags = ['--database-url', store.place.databaseUrl, '--silent-after', '1h'];
    const start = async () => {
      const replica = await startServer({ kubeconfig: plane.kubeconfig, flags });
      onTestFinished(() => replica.stop());
      return replica;
    };
    const first = await start();
    await recorded(first, 1);
    const other = await start();
    expect(await status(other.url)).toMatchObject({ state: 'standby' });
    const ids = await Promise.all(
      [first, other].map(async ({ url }) => (await (await createIncident(url, 'lab')).json()).id),
    );

    await freezeInTransaction(store, first);
    await hold(2);
    await recorded(other, 2);
    expect(await lastGapMs(other)).toBeLessThan(15_000);
    await first.program.signal('SIGCONT');
    await becomes(first.url, 'standby');
    for (const id of ids) expect(await first.api(`/incidents/${id}`)).toEqual(await other.api(`/incidents/${id}`));

    await other.kill('SIGKILL');
    await hold(3);
    await recorded(first, 3);
    expect(await lastGapMs(first)).toBeLessThan(15_000);
    expect(await pids(first)).toEqual([1, 2, 3]);
    expect(await store.count('node_views')).toBe(3);
    for (const id of ids) expect((await fetch(`${first.url}/incidents/${id}`)).status).toBe(200);
  });
});

test.skipIf(lacks('nodes'))(
  'on a full disk the live view goes on, and history pauses until there is room',
  async () => {
    const folder = scratchFolder('full-disk');
    const script = 'mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@"';
    const serve = [process.execPath, PORTLIGHT, 'serve', '--no-demo', '--port', '0', '--data-dir', folder.path];
    const program = startProgram(tool('unshare'), ['--mount', 'sh', '-c', script, folder.path, ...serve], {
      env: { PATH: process.env.PATH, HOME: folder.path },
    });
    onTestFinished(() => program.kill().then(folder.remove));
    const url = await untilListening(program);
    const timeline = async () =>
      get(url, `/clusters/local/nodes/${(await get(url, '/clusters/local/matrix')).rows[0].nodes[0]}/timeline`);
    await waitFor('the first write', async () => (await timeline()).intervals.length);

    const ballast = `/proc/${program.child.pid}/root${folder.path}/ballast`;
    expect(() => writeFileSync(ballast, Buffer.alloc(17 << 20))).toThrow(/ENOSPC/);
    await becomes(url, 'paused');
    expect((await status(url)).reason).toMatch(/the disk is full/);
    expect((await createIncident(url, 'local')).status).toBe(503);

    const listener = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void listener.close());
    const isNew = ({ port }) => port === listener.address().port;
    const { node } = await timeline();
    await waitFor('the live view', async () => (await get(url, `/clusters/local/nodes/${node}`)).listeners.some(isNew));

    rmSync(ballast);
    await becomes(url, 'recording');
    const { gaps, intervals } = await timeline();
    expect(gaps).toContainEqual({ cause: 'server', from: expect.any(String), to: expect.any(String) });
    expect(intervals.some(isNew)).toBe(true);
    expect((await createIncident(url, 'local')).status).toBe(201);
  },
);

/** Each SIGUSR2 puts this one process's clock 8 h ahead, or back again. */
const JUMPING_CLOCK = `const { now } = Date; let jump = 0;
  Date.now = () => now() + jump;
  process.on('SIGUSR2', () => (jump = jump ? 0 : 8 * 3600 * 1000));`;

test('changes during and after a jump of the clock are in the past and the timeline', async () => {
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(JUMPING_CLOCK)}` };
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  const name = await waitFor('the node', async () => (await server.api('/clusters/local/matrix')).rows[0]?.nodes[0]);
  const path = `/clusters/local/nodes/${name}`;

  for (const logged of [/clock jumped 8 hours ahead/, /clock is right again/]) {
    server.program.child.kill('SIGUSR2');
    await server.program.untilOutput(logged);
    const listener = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void listener.close());
    const isNew = ({ port }) => port === listener.address().port;
    const { from } = await waitFor('the port', async () =>
      (await server.api(`${path}/timeline`)).intervals.find(isNew),
    );
    expect(Date.parse(from)).toBeLessThanOrEqual(Date.now() + 1000);
    expect((await server.api(`${path}?at=${from}`)).listeners.some(isNew)).toBe(true);
  }
  expect(await status(server.url)).toMatchObject({ state: 'recording' });
});
