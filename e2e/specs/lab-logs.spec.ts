import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { lacks } from '@/e2e/lab/needs';
import { startServer } from '@/e2e/lab/serve';
import { bindWithoutListening } from '@/e2e/lab/stranger';
import { waitFor } from '@/e2e/lab/wait';
import { expect, LabDashboard, test } from './lab-dashboard.fixture';

test.skip(lacks('nodes'));

/** The API server fetches logs from a node's kubelet. This stands in for it, and serves a real program's output. */
async function serveLogs({ api, certificateFile, folder }, node, program) {
  const keys = { cert: readFileSync(certificateFile), key: readFileSync(join(folder, 'apiserver.key')) };
  const stamped = () => program.output.replace(/^(?=.)/gm, `${new Date().toISOString()} `);
  const kubelet = createServer(keys, (_request, response) => response.end(stamped())).listen(0, '127.0.0.1');
  await once(kubelet, 'listening');
  const status = {
    addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
    daemonEndpoints: { kubeletEndpoint: { Port: kubelet.address().port } },
  };
  await api.patch(`/api/v1/nodes/${node.name}/status`, { status });
  return kubelet;
}

test('--read-logs finds the bind error that kube-proxy 1.34 only logs', async ({ lab, page }) => {
  const node = await lab.addNode('only-logged');
  const blocker = await bindWithoutListening(node.namespaces, 10256);
  const proxy = await node.startKubeProxy();
  const kubelet = await serveLogs(lab.plane, node, proxy);
  await node.applyPod({ name: 'kube-proxy-7xk2p', container: 'kube-proxy' });
  await node.startAgent();
  const server = await startServer({ kubeconfig: lab.plane.kubeconfig, flags: ['--read-logs', 'kube-system'] });
  const dashboard = new LabDashboard(lab, server, page);
  try {
    await dashboard.addHealthyNode('logs-nothing');
    // From Linux 6.8 the agent sees the bound socket too, and the error is then evidence of a conflict.
    const { bound } = await waitFor('the table', () =>
      dashboard.report('only-logged').then((report) => report.sight === 'live' && report),
    );
    const finding = await dashboard.onlyFinding(
      'only-logged',
      bound ? 'port-conflict' : 'bind-failure',
      ({ evidence }) => expect(evidence).toContainEqual(expect.objectContaining({ type: 'log' })),
    );
    expect(finding.ports).toEqual([{ protocol: 'tcp', port: 10256 }]);
    expect(proxy.output).toContain('Using nftables Proxier');
    expect(JSON.stringify(await dashboard.report('only-logged'))).not.toContain('Using nftables Proxier');
    await dashboard.openNode('only-logged');
    await expect(dashboard.card(finding)).toContainText('address already in use');

    await blocker.kill();
    await expect(dashboard.card(finding)).toBeHidden();
    await dashboard.expectHealthy('logs-nothing');
  } finally {
    kubelet.close();
    await server.stop();
  }
});
