import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@/e2e/lab/fixtures';
import { lacks } from '@/e2e/lab/needs';
import { startServer } from '@/e2e/lab/serve';
import { startStandInKubelet } from '@/e2e/lab/stand-in-kubelet';

test.skip(lacks('nodes'));

test('a cluster without agents is scanned by a button or by --scan, but never by a shared server', async ({
  lab,
  server,
  page,
}) => {
  const { kubeconfig } = lab.plane;
  const node = await lab.addNode('bare');
  await node.startStranger({ name: 'node-problem-detector', listen: [{ port: 10256, address: '127.0.0.1' }] });
  await node.startKubeProxy();
  const kubelet = await startStandInKubelet(lab.plane);
  await kubelet.serve('bare', (pod) => node.run(pod.spec.containers[0].command));
  const conflict = page.getByText("node-problem-detector holds kube-proxy's port 10256").first();
  const servers = [];
  try {
    await page.goto(`${server.url}/clusters/lab`);
    const ways = page.getByRole('region', { name: 'See this cluster’s sockets' });
    await expect(ways).toContainText(/short-lived pods in the namespace default.*helm install/);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await ways.getByRole('button', { name: 'Scan now' }).click();
    await expect(page).toHaveURL(/\/clusters\/import-/);
    await expect(conflict).toBeVisible();

    const flags = [
      ['--scan', '--yes'],
      ['--allowed-host', 'portlight.example.com'],
    ];
    servers.push(...(await Promise.all(flags.map((each) => startServer({ kubeconfig, flags: each })))));
    const [scanned, shared] = servers;
    await page.goto(scanned.url);
    await expect(conflict).toBeVisible();

    await page.goto(shared.url);
    await expect(ways).toContainText('portlight scan --save');
    await expect(ways.getByRole('button', { name: 'Scan now' })).toHaveCount(0);
    expect((await fetch(`${shared.url}/api/v1/clusters/lab/scan`, { method: 'POST' })).status).toBe(403);
    expect(kubelet.seen.size).toBe(2);
  } finally {
    await Promise.all([kubelet, ...servers].map((each) => each.stop()));
  }
});
