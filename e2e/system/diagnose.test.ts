import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { BASE, PROXY, ssTable } from '@/lib/capture/captures.fixture';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';

const CLI = join(import.meta.dirname, '../../bin/portlight.js');
const folder = mkdtempSync(join(tmpdir(), 'diagnose-'));
afterAll(() => rmSync(folder, { recursive: true }));

const diagnose = (args, input?) =>
  spawnSync(process.execPath, [CLI, 'diagnose', ...args], { cwd: folder, input, encoding: 'utf8' });
function file(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

const HEALTHY = ssTable(...BASE, ...PROXY);

test('exits 0 without a fault, and says what it could not see', () => {
  const { status, stdout } = diagnose([file('n1.txt', `$ ss -tulpn | head -6\n${HEALTHY}`)]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^No faults.*\nThat is no proof of health[^]*Run sudo ss -tulpne/);
});

test('exits 1 on a fault, reading standard input', () => {
  const split = ssTable(...BASE, PROXY[0], 'tcp [::]:10256 kube-proxy/700');
  const { status, stdout } = diagnose(['-', '--node', 'n7', '-o', 'json'], split);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    nodes: [{ name: 'n7' }],
    findings: [{ kind: 'duplicate-owner', node: 'n7', state: 'open' }],
    report: { read: [{ file: 'stdin', format: 'ss', count: 5 }] },
  });
  expect(diagnose(['-'], split).stdout).toMatch(/CRITICAL kube-proxy[^\x1b]*Evidence[^\x1b]*Remedy[^\x1b]*$/);
});

test('reports an error that it set aside, and uses it once --port names the port', () => {
  const text = `OSError: [Errno 98] Address already in use\n${ssTable(...BASE, 'tcp [::]:7070 caddy/90')}`;
  expect(diagnose(['-'], text)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No finding.*1 bind error was set aside[^]*stdin:1[^]*gives no port[^]*--port/),
  });
  expect(diagnose(['-', '--port', '7070'], text)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/caddy blocks a bind of port 7070[^]*Port 7070\n.*held by caddy/),
  });
  expect(diagnose(['-', '--port', '1-99'], text)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('single ports'),
  });
});

test("does not take the dashboard's own port for one that a program needs", () => {
  vi.stubEnv('PORTLIGHT_PORT', 'tcp://10.0.0.1:80');
  expect(diagnose([file('n1.txt', HEALTHY)]).status).toBe(0);
});

test('applies a catalog', () => {
  const capture = file('n2.txt', ssTable(...BASE, 'tcp [::]:7000 meter/70', 'tcp [::]:7001 meter/71'));
  const catalog = file('fleet.yaml', 'components:\n  - { name: meter, ports: [7000, 7001], singleton: true }\n');
  expect([diagnose([capture]).status, diagnose([capture, '--catalog', catalog]).status]).toEqual([0, 1]);
});

test('takes peers from --pool-label', () => {
  const nodes = ['a', 'b'].map((name) => JSON.stringify({ kind: 'Node', metadata: { name, labels: { team: name } } }));
  const files = [file('a.txt', HEALTHY), file('b.txt', ssTable(...BASE)), file('nodes.json', nodes.join('\n'))];
  expect([diagnose(files).status, diagnose([...files, '--pool-label', 'team']).status]).toEqual([1, 0]);
});

test('exits 2 on bad input, and names the cause', () => {
  truncateSync(join(folder, file('huge.txt', '')), MAX_INPUT_BYTES + 1);
  const refusals = [
    [diagnose(['absent.txt']), 'Cannot read absent.txt: no such file or directory'],
    [diagnose(['absent.txt', 'gone']), 'no such file or directory.\nCannot read gone'],
    [diagnose([file('note.txt', 'nothing here')]), 'note.txt holds nothing to read'],
    [diagnose(['huge.txt']), 'huge.txt takes the input over the limit of 64 MiB'],
    [diagnose(['-'], Buffer.alloc(MAX_INPUT_BYTES + 1)), 'stdin takes the input over the limit'],
    [
      diagnose(['-', '--catalog', file('bad.yaml', 'components:\n- nome: a')], HEALTHY),
      'bad.yaml:2:3: unknown key "nome"',
    ],
  ];
  for (const [run, cause] of refusals)
    expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});
