import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { dump, load } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { hostNetworkPod, podCgroup } from '@/e2e/lab/objects';
import { freePort } from '@/e2e/lab/ports';
import { startServer } from '@/e2e/lab/serve';
import { scratchFolder } from '@/e2e/lab/tether';
import { waitFor } from '@/e2e/lab/wait';
import { portlight } from './command.fixture';

const daemonSet = (name, containerPort, nodeSelector) =>
  dump({
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name, namespace: 'kube-system' },
    spec: {
      template: { spec: { hostNetwork: true, nodeSelector, containers: [{ name, ports: [{ containerPort }] }] } },
    },
  });

describe.skipIf(lacks('nodes'))('against a lab', () => {
  let lab, server, folder, catalogFile;
  const ask = (...args) => portlight([...args, '--server', server.url]);
  async function check(manifest) {
    const { code, stdout } = await portlight(['check', '-', '--server', server.url, '-o', 'json'], { input: manifest });
    return { code, ...JSON.parse(stdout) };
  }

  beforeAll(async () => {
    lab = await startLab();
    folder = scratchFolder('catalog');
    catalogFile = join(folder.path, 'catalog.yaml');
    await writeFile(catalogFile, 'components: []');
    const roles = { 'web-1': 'web', 'web-2': 'web', 'db-1': 'db' };
    const [web, , db] = await Promise.all(
      Object.entries(roles).map(async ([name, role]) => {
        const node = await lab.addNode(name, { labels: { role, managed: 'yes' } });
        await Promise.all([node.startKubeProxy(), node.startAgent(['--catalog', catalogFile])]);
        return node;
      }),
    );
    await lab.addNode('bare', { labels: { role: 'new' } });
    await db.startStranger({ name: 'backupd', listen: [{ port: 8400 }], cgroup: '/system.slice/backupd.service' });
    const pod = { name: 'shipper-x1', node: 'web-1', container: 'shipper', ports: [8500] };
    const { metadata } = await lab.plane.api.apply(hostNetworkPod(pod));
    await web.startStranger({ name: 'fluent', listen: [{ port: 8500 }], cgroup: podCgroup(pod, metadata.uid) });

    server = await startServer({
      kubeconfig: lab.plane.kubeconfig,
      flags: ['--silent-after', '90s', '--catalog', catalogFile],
    });
    await waitFor('every socket', async () => {
      const { ports } = await server.api('/clusters/lab/ports?port=10256,8400,8500');
      return ports.filter(({ pids }) => pids.length).length === 5;
    });
  });

  afterAll(async () => {
    await server?.stop();
    await lab?.stop();
    await folder?.remove();
  });

  test('a DaemonSet that wants 10256 is refused on exactly the nodes that it selects', async () => {
    const { code, findings, unchecked } = await check(daemonSet('detector', 10256, { role: 'web' }));
    expect([code, findings.map(({ node }) => node), unchecked]).toEqual([1, ['web-1', 'web-2'], []]);
    for (const { summary } of findings) expect(summary).toMatch(/kube-proxy \(pid \d+/);
  });

  test("one that wants a host daemon's port is refused only where the daemon runs, and its suggestion passes", async () => {
    const { code, findings } = await check(daemonSet('backup', 8400, { managed: 'yes' }));
    expect([code, findings]).toMatchObject([
      1,
      [{ node: 'db-1', summary: expect.stringContaining('backupd.service') }],
    ]);
    expect(await check(daemonSet('backup', findings[0].suggestions[0], { managed: 'yes' }))).toMatchObject({
      code: 0,
      findings: [],
    });
  });

  test('an installed workload passes, and another on its port does not', async () => {
    expect(await check(daemonSet('shipper', 8500, { role: 'web' }))).toMatchObject({ code: 0, findings: [] });
    expect(await check(daemonSet('rival', 8500, { role: 'web' }))).toMatchObject({
      code: 1,
      findings: [{ node: 'web-1' }],
    });
  });

  test('a node without data is unchecked', async () => {
    expect(await check(daemonSet('free', 8600, {}))).toMatchObject({ code: 3, findings: [], unchecked: ['bare'] });
    const { stdout } = await portlight(['check', '-', '--server', server.url], { input: daemonSet('free', 8600, {}) });
    expect(stdout).toContain('bare: no agent reports from it.');
  });

  test("ports and findings have kubectl's habits", async () => {
    const wide = await ask('ports', '8500', '-l', 'role in (web)', '-o', 'wide');
    expect(wide.stdout).toMatch(
      /^NODE +PORT +ADDRESS +STATE +OWNER +PIDS +POD +UNIT\nweb-1 +tcp\/8500 +\S+ +owned +fluent +\d+ +kube-system\/shipper-x1 +<none>\n$/,
    );
    expect(wide.stderr).toContain('no fresh sockets from 1 of 4 nodes');
    expect(load((await ask('ports', '--owner', 'backupd', '-o', 'yaml')).stdout)).toMatchObject({
      ports: [{ node: 'db-1', port: 8400 }],
    });
    expect(JSON.parse((await ask('findings', '-o', 'json')).stdout).findings).toEqual([]);
    expect(await ask('ports', '-l', 'role in web')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"role in web" is not'),
    });
    expect(await ask('findings', '--cluster', 'prod')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('There are: lab'),
    });
  });

  test('an accepted collision passes, and the verdict says that only declared ports were checked', async () => {
    const manifest = load(daemonSet('detector', 10256, { role: 'web' }));
    manifest.metadata.annotations = { 'portlight.dev/accept': '10256' };
    const { code, stdout } = await portlight(['check', '-', '--server', server.url], { input: dump(manifest) });
    expect(code).toBe(0);
    expect(stdout).toMatch(/tcp\/10256 on 2 nodes.*Only declared ports were checked/s);
  });

  test('the server and the agents take a changed catalog file, and keep it while the file is broken', async () => {
    const probed = async () => (await server.api('/clusters/lab/nodes/db-1')).probes.find(({ port }) => port === 8400);
    const problem = async () => (await server.api('/clusters')).catalogProblem;
    const entry = { name: 'backups', processes: ['backupd'], ports: [8400], probes: [{ port: 8400, path: '/up' }] };
    await writeFile(catalogFile, dump({ components: [entry] }));
    expect(await waitFor('the new probe', probed)).toMatchObject({ component: 'backups', path: '/up' });
    await writeFile(catalogFile, 'components: [');
    expect(await waitFor('the fault', problem)).toContain('catalog.yaml:1');
    expect(await probed()).toBeDefined();
    await writeFile(catalogFile, 'components: []');
    await waitFor('the built-in catalog', async () => !(await problem()) && !(await probed()));
  });

  test('a generated policy reports what it left out, gates a manifest, and is read again when it changes', async () => {
    const file = join(folder.path, 'policy.yaml');
    const { code, stdout: draft } = await ask('policy', 'generate');
    expect(code).toBe(0);
    expect(draft).toContain('#  - { owner: backupd, ports: [8400] }');
    await writeFile(file, draft);

    const manifest = { input: daemonSet('free', 8600, { role: 'web' }) };
    const gate = await portlight(['check', '-', '--server', server.url, '--policy', file, '-o', 'sarif'], manifest);
    expect(gate.code).toBe(1);
    expect(JSON.parse(gate.stdout).runs[0].results).toMatchObject([
      { ruleId: 'unexpected-listener', properties: { nodes: ['web-1', 'web-2'] } },
    ]);
    const ruleset = await ask('policy', 'export', file, '--format', 'nftables', '-l', 'role=db');
    expect(ruleset.stdout).toMatch(/WARNING: Open now, and allowed by no rule: backupd on tcp\/8400 \(1 node\)\./);

    const judging = await startServer({
      kubeconfig: lab.plane.kubeconfig,
      flags: ['--silent-after', '90s', '--policy', file],
    });
    onTestFinished(() => judging.stop());
    const strays = async (count) => {
      const { findings } = await judging.api('/clusters/lab/findings?kind=unexpected-listener');
      return findings.length === count && findings;
    };
    const [backups, shipper] = await waitFor('both strays', () => strays(2));
    expect([backups.node, shipper.node]).toEqual(['db-1', 'web-1']);
    await writeFile(file, `${draft}  ${backups.policyRule}\n  - ports: [1]\n`);
    expect(await waitFor('the new rule', () => strays(1))).toMatchObject([{ id: shipper.id, since: shipper.since }]);
    expect((await judging.api('/clusters/lab/policy')).rules.map(({ nodesUsing }) => nodesUsing)).toEqual([3, 1, 0]);
    await writeFile(file, 'rules:\n  - port: 1');
    expect(await waitFor('the fault', async () => (await judging.api('/clusters')).policyProblem)).toContain(
      'policy.yaml:2',
    );
    expect(await strays(1)).toBeTruthy();
    expect(await (await fetch(`${judging.url}/metrics`)).text()).toContain('portlight_policy_broken 1');
  });

  test('nothing is clear while the cluster cannot be seen', async () => {
    await lab.plane.killApiServer();
    await waitFor('the loss', async () => (await server.api('/clusters/lab')).connection.state === 'lost');
    expect(await check(daemonSet('free', 8600, { role: 'web' }))).toMatchObject({
      code: 3,
      unchecked: ['web-1', 'web-2'],
    });
  });
});

test('broken YAML exits 2 with its place, and an absent server 3', async () => {
  const args = ['check', '-', '--server', `http://127.0.0.1:${await freePort()}`];
  expect(await portlight(args, { input: 'kind: Pod\n  spec: [' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('stdin:2:'),
  });
  expect(await portlight(args, { input: daemonSet('free', 8600, {}) })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Cannot reach'),
  });
});
