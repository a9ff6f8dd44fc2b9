import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startServer } from '@/e2e/lab/serve';
import { scratchFolder } from '@/e2e/lab/tether';
import { json, listOf, tarXz, zip } from '@/lib/bundle/bundle.fixture';
import { BASE, healthy, PROXY, ssTable } from '@/lib/capture/captures.fixture';
import { portlight } from './command.fixture';

const node = (name, role) => ({ kind: 'Node', metadata: { name, labels: { role } } });
const FILES = {
  'nodes.json': json(listOf('Node', [node('web-1', 'web'), node('web-2', 'web'), node('db-1', 'db')])),
  'web-1/ss-tulpn.txt': healthy('tcp [::]:8400 backupd/90'),
  'web-2/ss-tulpn.txt': ssTable(...BASE, PROXY[0], 'tcp [::]:10256 kube-proxy/700'),
};
const manifest = (port, role) => `# Source: chart/templates/meter.yaml
kind: DaemonSet
metadata: { name: meter }
spec:
  template:
    spec:
      hostNetwork: true
      nodeSelector: { role: ${role} }
      containers:
        - name: meter
          args: [--port=${port}]
          ports:
            - containerPort: ${port}
`;

const folder = scratchFolder('from');
const archive = join(folder.path, 'bundle.tar.xz');
let server;
beforeAll(async () => {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder.path, 'bundle', name)), { recursive: true });
    writeFileSync(join(folder.path, 'bundle', name), text);
  }
  writeFileSync(archive, await tarXz(FILES));
  server = await startServer();
});
afterAll(() => server?.stop());

async function upload(files, query = '') {
  const body = new FormData();
  for (const [name, content] of Object.entries<never>(files)) body.append('files', new Blob([content]), name);
  return (await fetch(`${server.url}/api/v1/imports${query}`, { method: 'POST', body })).json();
}

test('ports and findings give of a capture what a server gives of its import', async () => {
  const { cluster } = await upload({ 'bundle.zip': await zip(FILES) });
  const asked = [
    [['ports', '8400', '-l', 'role=web', '-o', 'csv'], 'backupd'],
    [['findings'], 'kube-proxy runs twice'],
  ] as const;
  for (const [args, word] of asked) {
    const [local, remote] = await Promise.all([
      portlight([...args, '--from', archive], { env: { PORTLIGHT_SERVER: 'http://127.0.0.1:1' } }),
      portlight([...args, '--server', server.url, '--cluster', cluster]),
    ]);
    expect(local).toMatchObject({ code: 0, stdout: remote.stdout });
    expect(local.stdout).toContain(word);
    expect(local.stderr.includes('no whole socket listing of 1 node: db-1')).toBe(args[0] === 'findings');
  }
});

test('an import takes a folder, and with ?bundle=true more than 64 MiB', async () => {
  const files = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`all/${name}`, text]));
  const { report } = await upload({ 'all/core': Buffer.alloc(66 * 2 ** 20), ...files }, '?bundle=true');
  expect(report.read.flatMap(({ node }) => node ?? [])).toEqual(['web-1', 'web-2']);
  expect(report.skipped).toEqual([{ reason: 'of no interest', count: 1 }]);
});

test('check passes only where the capture shows every target node whole', async () => {
  const from = ['nodes.json', 'web-1', 'web-2'].flatMap((name) => ['--from', join(folder.path, 'bundle', name)]);
  const check = (role) => portlight(['check', '-', ...from, '-o', 'json'], { input: manifest(8500, role) });
  const [web, db] = await Promise.all([check('web'), check('db')]);
  expect([web.code, db.code, JSON.parse(db.stdout).unchecked]).toEqual([0, 3, ['db-1']]);
});

test('a saved scan is a capture, whose unseen nodes are unchecked', async () => {
  const listeners = [{ protocol: 'tcp', address: '::', port: 8400, owners: [{ pid: 90, name: 'backupd' }] }];
  const nodes = [
    { name: 'a', spec: { listeners } },
    { name: 'b', unseen: 'Its kubelet is down.' },
  ];
  const scan = join(folder.path, 'scan.json');
  writeFileSync(scan, json({ kind: 'PortlightScan', version: 1, scannedAt: '2026-03-02T09:30:00.000Z', nodes }));
  const input = manifest(8400, 'web').replace(/.*nodeSelector.*/, '');
  const { code, stdout } = await portlight(['check', '-', '--from', scan, '-o', 'json'], { input });
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({
    code: 1,
    findings: [{ node: 'a', holder: 'backupd' }],
    uncheckedBecause: { b: expect.stringContaining('Its kubelet is down') },
  });
});

test("SARIF points at the port's line, or at the template that Helm names", async () => {
  const file = join(folder.path, 'my meter.yaml');
  writeFileSync(file, `kind: ConfigMap\nmetadata: { name: meter }\n---\n${manifest(8400, 'web')}`);
  const check = (path) =>
    portlight(['check', path, '--from', archive, '-o', 'sarif'], {
      input: path === '-' ? `---\n${manifest(8400, 'web')}` : '',
    });
  const runs = await Promise.all([check(file), check('-')]);
  const resultAt = (uri, startLine) => ({
    ruleId: 'port-conflict',
    level: 'error',
    message: { text: expect.stringMatching(/backupd.*web-1/) },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }],
  });
  expect(runs.map(({ code, stdout }) => [code, JSON.parse(stdout).runs[0].results])).toMatchObject([
    [1, [resultAt(pathToFileURL(file).href, 16)]],
    [1, [resultAt('chart/templates/meter.yaml', 1)]],
  ]);
});

test('diagnose, findings and check judge a capture by a policy, and list the rules that match nothing', async () => {
  const policy = join(folder.path, 'policy.yaml');
  const { stdout: draft } = await portlight(['policy', 'generate', '--from', archive]);
  writeFileSync(policy, `${draft.replace('owner: backupd', 'owner: restic')}  - { owner: meter, ports: [8600] }\n`);
  const [diagnosed, listed, checked, broken] = await Promise.all([
    portlight(['diagnose', archive, '--policy', policy]),
    portlight(['findings', '--from', archive, '--policy', policy, '--kind', 'unexpected-listener', '-o', 'json']),
    portlight(['check', '-', '--from', archive, '--policy', policy, '-o', 'json'], { input: manifest(8600, 'web') }),
    portlight(['diagnose', archive, '--policy', join(folder.path, 'bundle', 'nodes.json')]),
  ]);
  expect(diagnosed.code).toBe(1);
  expect(diagnosed.stdout).toMatch(/gives that port\s+to\s+restic.*match nothing\n.*restic on 8400\n.*meter on 8600/s);
  expect(JSON.parse(listed.stdout).findings).toMatchObject([{ node: 'web-1', cause: 'wrong-owner' }]);
  expect(JSON.parse(checked.stdout)).toMatchObject({ findings: [], policy: { unusedRules: [{ owner: 'restic' }] } });
  expect(broken).toMatchObject({ code: 2, stderr: expect.stringMatching(/nodes\.json:\d+:\d+: /) });
});
