import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { KubeObject } from '@/e2e/lab/admin-client';
import { startProgram } from '@/e2e/lab/program';
import { PORTLIGHT } from '@/e2e/lab/root';
import { sshTo } from '@/e2e/lab/sshd';
import { bindWithoutListening } from '@/e2e/lab/stranger';
import { waitFor } from '@/e2e/lab/wait';
import { portlight } from '@/e2e/system/command.fixture';
import type { Finding } from '@/lib/model/finding';
import type { NodeView } from '@/lib/model/node-view';
import { NODE } from './cluster';
import type { BareCluster } from './scan-cluster';

type Result = { nodes: NodeView[]; findings: Finding[]; unseen: { node: string; reason: string }[] };

export async function checkScan({ plane, node, peer, kubelet }: BareCluster) {
  const list = async (path: string) => (await plane.api.get<{ items: KubeObject[] }>(path)).items;
  const objects = async () =>
    (
      await Promise.all(
        ['/api/v1/pods', '/apis/batch/v1/jobs', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions'].map(list),
      )
    ).flat();
  const command = ['scan', '--kubeconfig', plane.kubeconfig, '--yes', '-o', 'json'];

  async function scan(flags: string[] = [], env = {}) {
    const { code, stdout, stderr } = await portlight([...command, ...flags], { env });
    assert.ok(stdout, stderr);
    assert.deepEqual(await objects(), []);
    return { code, ...(JSON.parse(stdout) as Result) };
  }
  async function finds(incident: string, kinds: string[], ...how: Parameters<typeof scan>) {
    const started = performance.now();
    const result = await scan(...how);
    assert.deepEqual(result.unseen, []);
    assert.deepEqual(
      result.findings.map((found) => `${found.node} ${found.kind}`).sort(),
      kinds.map((kind) => `${NODE} ${kind}`),
    );
    assert.equal(result.code, kinds.length ? 1 : 0);
    console.log(
      `ok: ${incident}: ${kinds.join(', ') || 'no finding'}, in ${((performance.now() - started) / 1000).toFixed(1)} s`,
    );
    return result;
  }

  await finds('kube-proxy never starts', ['missing-component']);

  const proxy = await node.startKubeProxy();
  const other = await node.start([
    'setpriv',
    '--reuid=1000',
    'perl',
    '-MIO::Socket',
    '-e',
    '$| = 1; $s = IO::Socket::INET->new(Listen => 1, LocalPort => 7000); print "ready"; sleep',
  ]);
  await other.untilOutput(/ready/);
  const { nodes } = await finds('healthy nodes', []);
  const { listeners, probes, localhost } = nodes.find(({ name }) => name === NODE)!;
  const ownerOn = (wanted: number) => listeners.find(({ port }) => port === wanted)?.owners[0];
  assert.deepEqual([ownerOn(10250)?.name, ownerOn(7000)?.uid, localhost], ['kubelet', 1000, ['127.0.0.1', '::1']]);
  assert.deepEqual(
    probes?.map(({ status }) => status),
    [200, 200, 200, 200],
  );

  const second = await node.startKubeProxy();
  await finds('split kube-proxy', ['duplicate-owner']);
  await Promise.all([proxy.kill(), second.kill()]);

  const detector = await node.startStranger({
    name: 'node-problem-detector',
    listen: [{ port: 10256, address: '127.0.0.1' }],
  });
  const blocked = await node.startKubeProxy();
  await finds('default ports collide', ['port-conflict']);
  await Promise.all([detector.kill(), blocked.kill()]);

  const holder = await bindWithoutListening(node.namespaces, 10256);
  const unbound = await node.startKubeProxy({ version: '1.17' });
  await waitFor(
    'its event',
    async () => (await list('/api/v1/events?fieldSelector=reason=FailedToStartProxierHealthcheck')).length,
  );
  await finds('ready but unbound', ['bind-failure']);
  await Promise.all([holder.kill(), unbound.kill()]);
  await plane.api.delete('/api/v1/namespaces/default/events');

  const { unseen } = await scan(['--node', NODE, '--image', 'localhost:1/absent']);
  assert.match(unseen[0]!.reason, /cannot pull the image/);
  console.log('ok: an image that cannot be pulled leaves the node unseen');

  await kubelet.kill();
  await node.write('/etc/hosts', '::1 localhost\n');
  await node.write('/proc/sys/net/ipv6/conf/all/disable_ipv6', '1');
  const scanner = startProgram(process.execPath, [PORTLIGHT, ...command, '--node', NODE]);
  await scanner.until('a pod and its Job', async () => (await objects()).length === 2);
  const { pid } = scanner.child;
  process.kill(Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')), 'SIGKILL');
  await scanner.kill();
  const [job] = await list('/apis/batch/v1/jobs');
  await plane.api.patch(`/apis/batch/v1/namespaces/default/jobs/${job!.metadata.name}`, {
    spec: { activeDeadlineSeconds: 1 },
  });
  await waitFor('the cluster to clean up', async () => (await objects()).length === 0);
  console.log('ok: with the scan and its cleaner killed, the cluster deletes the pod at the deadline');

  const down = await scan(['--timeout', '15s']);
  assert.deepEqual([down.code, down.unseen.map(({ node }) => node)], [3, [NODE]]);
  assert.match(down.unseen[0]!.reason, /kubelet.*--ssh/);
  const env = { PATH: await sshTo([node, peer], plane.folder) };
  await finds(
    'kubelet will not start, by ssh',
    ['localhost-unbindable', 'missing-component'],
    ['--ssh', NODE, 'peer'],
    env,
  );

  const containers = () => peer.run(['ctr', '--namespace=k8s.io', 'tasks', 'list', '--quiet']);
  await waitFor('no container to run', async () => (await containers()) === '');
  console.log('ok: no pod, Job, CRD or running container is left');
}
