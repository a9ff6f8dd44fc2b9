import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { FLEET, rolloutDump, rolloutObjects, UPGRADED } from '@/e2e/lab/bad-rollout';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { lacks } from '@/e2e/lab/needs';
import { nodeObject } from '@/e2e/lab/objects';
import { startProgram } from '@/e2e/lab/program';
import { PORTLIGHT } from '@/e2e/lab/root';
import { startServer } from '@/e2e/lab/serve';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { waitFor } from '@/e2e/lab/wait';
import { portlight } from './command.fixture';

const LEAD = '4 of 4 run node-problem-detector v0.8.21; 0 of 10 healthy nodes do';

test('a capture gives the lead and the workload, and fails as a server does', async () => {
  const input = rolloutDump();
  const [{ stdout }, gate] = await Promise.all([
    portlight(['diagnose', '-'], { input }),
    portlight(['findings', '--from', '-', '--exact-node', 'web-10', '--fail-on', 'warning'], { input }),
  ]);
  expect(stdout).toContain(`Lead: ${LEAD}.`);
  expect(stdout).toContain('Move node-problem-detector (DaemonSet kube-system/node-problem-detector)');
  expect(gate).toMatchObject({ code: 1, stderr: expect.stringContaining(LEAD) });
});

describe.skipIf(lacks('control-plane'))('a rollout that breaks four nodes of 14, seen as two clusters', () => {
  const folder = scratchFolder('runbook');
  let plane, server, group, watcher;
  const run = (...args) => portlight(args, { env: { PORTLIGHT_SERVER: server.url, PORTLIGHT_CLUSTER: 'lab' } });
  const findings = (...args) => run('findings', ...args);
  const roll = (names, upgraded) =>
    Promise.all(names.flatMap((name) => rolloutObjects(name, upgraded)).map((object) => plane.api.apply(object)));
  const untilOpen = (count) =>
    waitFor(`${count} open findings`, async () =>
      (await server.api('/clusters')).clusters.every(({ findings }) => findings.critical === count),
    );

  beforeAll(async () => {
    plane = await startControlPlane();
    await roll(FLEET, false);
    await plane.api.apply(nodeObject('bare', '192.0.2.99', { pool: 'db' }));
    const config = parse(readFileSync(plane.kubeconfig, 'utf8'));
    config.contexts.push({ ...config.contexts[0], name: 'twin' });
    const kubeconfig = join(folder.path, 'kubeconfig');
    writeFileSync(kubeconfig, stringify(config));
    server = await startServer({ kubeconfig, flags: ['--silent-after', '1h', '--all-contexts'] });
    const watch = ['findings', '--watch', '--interval', '200ms', '--server', server.url, '--cluster', 'lab'];
    watcher = startProgram(process.execPath, [PORTLIGHT, ...watch]);
    await watcher.untilOutput(/Nothing so far/);
    await roll(UPGRADED, true);
    await untilOpen(4);
    [{ id: group }] = (await server.api('/clusters/lab/groups')).groups;
  });

  afterAll(async () => {
    await watcher?.kill();
    await server?.stop();
    await plane?.stop();
    await folder.remove();
  });

  test('the group says what its nodes have in common, now and from history, and the timeline says when it came', async () => {
    const { common, asOf } = await server.api(`/clusters/lab/groups/${group}`);
    expect(common).toMatchObject([
      { attribute: 'image', faulty: 4, healthy: 0, text: LEAD },
      { attribute: 'osImage', value: 'Ubuntu 24.04.1 LTS' },
      { attribute: 'kernelVersion', value: '6.8.0-1021-aws' },
    ]);
    expect(await server.api(`/clusters/lab/groups/${group}?at=${asOf}`)).toMatchObject({ past: true, common });
    const { changes } = await server.api(`/clusters/lab/timeline?from=2020-01-01T00:00:00Z&to=${asOf}`);
    expect(changes.map(({ type, count }) => `${count} ${type}`).sort()).toEqual([
      '4 reboot',
      '4 rollout',
      '4 upgrade',
      '4 upgrade',
    ]);
  });

  test.concurrent.for([
    [[], 0, /Lead for \w+: 4 of 4/],
    [['--fail-on', 'critical'], 1, /1 chosen node cannot be seen: bare/],
    [['--fail-on', 'warning', '--node', 'web-1', '--state', 'silenced'], 1, /No findings found/],
    [['--fail-on', 'warning', '--exact-node', 'web-1'], 0, /No findings found/],
    [['--fail-on', 'critical', '--exact-node', 'web-1,bare'], 3, /cannot be seen: bare/],
    [
      ['--fail-on', 'critical', '--exact-node', 'web-1', '--exact-node', 'web-99'],
      3,
      /No chosen node in lab matches web-99\./,
    ],
    [['--fail-on', 'critical', '-l', 'pool=none'], 3, /No node in lab matches --selector pool=none\.\n$/],
    [['--node', 'nosuchnode'], 0, /No node in lab matches --node nosuchnode\.\n$/],
    [['--exact-node', ''], 2, /Write a node's name/],
    [['--at', '10m'], 2, /History begins at/],
    [['0123456789abcdef'], 2, /No finding or group in lab has the id/],
  ])('findings %j exits %i', async ([flags, code, note], { expect }) => {
    expect(await findings(...(flags as string[]))).toMatchObject({
      code,
      stderr: expect.stringMatching(note as RegExp),
    });
  });

  test('one finding is shown in full, and all clusters at once', async () => {
    const [{ id }] = (await server.api('/clusters/lab/findings?node==web-2')).findings;
    const [one, table, csv, past] = await Promise.all([
      findings(id),
      findings('-A', '--exact-node', 'web-2'),
      findings('-A', '--fact', '6.8.0-1021-aws', '-o', 'csv'),
      findings('--at', '0s', '-o', 'json'),
    ]);
    for (const part of [LEAD, `${server.url}/clusters/lab/groups/${group}`, 'Remedy', `${id}, open, since`])
      expect(one.stdout).toContain(part);
    expect(one.stdout).not.toContain('web-3');
    expect(table.stdout).toMatch(/^CLUSTER +GROUP.*\nlab .* web-2\ntwin .* web-2\n$/);
    expect(csv.stdout).toMatch(/^cluster,id,.*\n("lab",.*\n){4}("twin",.*\n){4}$/);
    expect(JSON.parse(past.stdout)).toMatchObject({ past: true, total: 4 });
  });

  describe.skipIf(lacks('fish', 'zsh'))('completion', () => {
    const LINE = 'portlight findings --cluster lab --exact-node=web-1';
    // zsh completes only at a terminal.
    const atTerminal = `zmodload zsh/zpty; zpty shell zsh -f
      zpty -w shell 'autoload compinit; compinit -D -u; source <(portlight completion zsh); setopt nolistambiguous'
      zpty -wn shell '${LINE}'$'\\t'; zpty -r shell seen '*web-14*'; zpty -d; print -r -- $seen`;
    beforeAll(() => symlinkSync(PORTLIGHT, join(folder.path, 'portlight')));

    test.concurrent.for([
      [
        'bash',
        `source <(portlight completion bash); COMP_LINE='${LINE}' COMP_POINT=99 _portlight portlight; echo "\${COMPREPLY[@]}"`,
      ],
      ['fish', `portlight completion fish | source; complete -C '${LINE}'`],
      ['zsh', atTerminal],
    ])('%s completes the names of nodes', async ([shell, script], { expect }) => {
      const env = {
        ...process.env,
        PATH: `${folder.path}:${process.env.PATH}`,
        HOME: folder.path,
        PORTLIGHT_TIMEOUT: '30s',
        PORTLIGHT_SERVER: server.url,
      };
      const { stdout } = await promisify(execFile)(shell === 'bash' ? shell : tool(shell as 'zsh'), ['-c', script], {
        env,
        timeout: 60_000,
      });
      expect(stdout).toMatch(/web-10.*web-14/s);
      expect(stdout).not.toContain('web-2');
    });
  });

  test('a silence is added, listed and lifted, and --watch follows it', async () => {
    await watcher.untilOutput(new RegExp(`^TIME +EVENT +GROUP.*\\n\\S+Z +added +${group} `, 'm'));
    const some = await run('silence', 'node=~web-1.*', 'port=10256', '--reason', 'draining', '--duration', '1h30m');
    expect(some.stdout).toMatch(/ 2 findings on 2 nodes +node=~"web-1\.\*" port="10256" .* draining\n$/);
    await watcher.untilOutput(/ changed .* 2 .* web-2,web-3\n/);
    const { id } = JSON.parse((await run('silence', group, '--reason', 'known', '-o', 'json')).stdout);
    await watcher.untilOutput(new RegExp(` removed +${group} `));
    const [gate, list, typo] = await Promise.all([
      findings('--fail-on', 'critical', '--node', 'web'),
      run('silence', '--server', server.url, 'list'),
      run('silence', 'lift', id, 'typo'),
    ]);
    expect([gate.code, typo.code]).toEqual([0, 2]);
    expect(list.stdout).toMatch(new RegExp(`^${id} .* 4 findings on 4 nodes .* known$`, 'm'));
    expect(await run('silence', 'lift', id)).toMatchObject({ code: 0, stdout: `Lifted ${id}.\n` });
    expect((await findings('--watch', '--fail-on', 'critical', '-o', 'json')).stdout).toMatch(
      /^(\{"event":"added","cluster":"lab",.*"finding":\{.*\n){2}$/,
    );

    await server.kill();
    await watcher.untilOutput(/Cannot reach .* Trying again/);
  });
});
