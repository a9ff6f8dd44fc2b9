import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startProgram } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { untilListening } from '@/e2e/lab/serve';
import { scratchFolder } from '@/e2e/lab/tether';

function emptyFolder() {
  const folder = scratchFolder('package');
  onTestFinished(folder.remove, 300_000);
  return folder.path;
}

async function npm(cwd, ...args) {
  // Vitest's NODE_ENV would reach the build. Unoptimised, SQLite compiles in a fraction of the time.
  const env = { ...process.env, NODE_ENV: undefined, CFLAGS: '-O0', CXXFLAGS: '-O0' };
  const program = startProgram('npm', args, { cwd, env });
  expect(await program.exited, program.output.slice(-4000)).toBe(0);
}

async function expectDashboard(source) {
  const folder = emptyFolder();
  await npm(folder, 'install', '--prefix=.', '--prefer-offline', source);
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder } };
  const command = join(folder, 'node_modules/.bin/portlight');
  const plugin = startProgram(join(folder, 'node_modules/.bin/kubectl-portlight'), ['--print-script'], options);
  expect([await plugin.exited, plugin.output]).toEqual([0, expect.stringContaining('portlight-scan 1 begin')]);
  const server = startProgram(command, ['serve', '--port=0'], options);
  onTestFinished(() => server.kill());
  const url = await untilListening(server);

  async function get(path, init?) {
    const response = await fetch(new URL(path, url), init);
    expect(response.ok, `${path}: ${response.status}\n${server.output}`).toBe(true);
    return response;
  }

  const home = await get('/');
  expect(home.url).toBe(`${url}/clusters/demo`);
  const assets = new Set((await home.text()).match(/\/_next\/static\/[^"\\]+/g));
  expect([...assets].join()).toMatch(/\.css.*\.js|\.js.*\.css/);
  for (const asset of assets) await get(asset);
  expect(await (await get('/help/findings')).text()).toContain('duplicate-owner');

  const { findings } = await (await get('/api/v1/clusters/demo/findings')).json();
  expect(findings.map(({ kind }) => kind)).toContain('duplicate-owner');
  expect((await (await get('/api/v1/clusters')).json()).history.state).toBe('recording');

  // An import is parsed by a worker process, and the agent has a bundle of its own: both are files to ship.
  const body = new FormData();
  body.append('files', new Blob(['tcp LISTEN 0 128 0.0.0.0:22 0.0.0.0:* users:(("sshd",pid=7,fd=3))\n']), 'node.txt');
  await get('/api/v1/imports', { method: 'POST', body });
  expect(await startProgram(command, ['agent', '--help'], options).exited).toBe(0);
  expect(readdirSync(join(folder, 'node_modules/portlight/deploy/chart'))).toContain('values.schema.json');
}

test('a tarball installs in an empty folder and serves the dashboard', async () => {
  const destination = emptyFolder();
  await npm(ROOT, 'pack', `--pack-destination=${destination}`);
  await expectDashboard(join(destination, readdirSync(destination)[0]));
});

test('the last commit installs from a git URL and serves the dashboard', () =>
  expectDashboard(`git+${pathToFileURL(ROOT)}`));
