import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { run, startProgram } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { tallyVitest } from '@/e2e/lab/tally';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';

const startScript = (script, env = process.env) =>
  startProgram(process.execPath, ['--import=tsx', '--input-type=module', '-e', script], { cwd: ROOT, env });

describe.skipIf(lacks('nodes'))('a lab', () => {
  const hostNetwork = async () => [
    await run(tool('ip'), ['-brief', 'address']),
    await run(tool('ip'), ['route']),
    await run(tool('nft'), ['list', 'tables']),
    readFileSync('/etc/hosts', 'utf8'),
  ];
  const processesNaming = (text) =>
    readdirSync('/proc').filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
      } catch {
        return false;
      }
    });

  it("leaves the host's network alone, and nothing behind when its process is killed", async () => {
    const before = await hostNetwork();
    const owner = startScript(`
      const { startLab } = await import('./e2e/lab/lab.ts');
      const lab = await startLab();
      const node = await lab.addNode('a', { hosts: '::1 localhost' });
      await node.startKubeProxy();
      console.log('folder', lab.plane.folder, 'ready');
    `);
    const [, folder] = await owner.untilOutput(/folder (.*) ready/);
    // etcd, kube-apiserver and kube-proxy all have the folder among their arguments.
    expect(processesNaming(folder).length).toBeGreaterThanOrEqual(3);
    expect(await hostNetwork()).toEqual(before);

    await owner.kill('SIGKILL');
    await waitFor('the lab to vanish', () => !existsSync(folder) && processesNaming(folder).length === 0);
  });
});

describe('a test that lacks a tool', () => {
  async function askForHelm(CI) {
    const cache = scratchFolder('cache');
    const script = `console.log('lacks:', (await import('./e2e/lab/needs.ts')).lacks('helm'))`;
    const program = startScript(script, { CI, PATH: cache.path, XDG_CACHE_HOME: cache.path });
    const code = await program.exited;
    await cache.remove();
    return { code, output: program.output };
  }

  it('is skipped, with the way to get the tool', async () => {
    expect(await askForHelm('')).toEqual({
      code: 0,
      output: expect.stringMatching(/(?=.*helm is missing.*install micromamba)(?=.*lacks: true)/s),
    });
  });

  it('fails with CI=true', async () => {
    expect(await askForHelm('true')).toEqual({ code: 1, output: expect.stringContaining('no test may be skipped') });
  });
});

it('counts the tests behind a failed hook, and a file that does not load, as failed', () => {
  const file = (status, ...tests) => ({ status, assertionResults: tests.map((test) => ({ status: test })) });
  const testResults = [file('passed', 'passed', 'skipped'), file('failed', 'skipped', 'skipped'), file('failed')];
  expect(tallyVitest({ testResults })).toEqual({ passed: 1, failed: 3, skipped: 1 });
});
