import { startControlPlane } from '@/e2e/lab/control-plane';
import { expect, test } from '@/e2e/lab/fixtures';
import { lacks } from '@/e2e/lab/needs';
import { startServer } from '@/e2e/lab/serve';

const ARN = 'arn:aws:eks:eu-west-1:111122223333:cluster/payments';

test.skip(lacks('control-plane'));

let plane, server;
test.beforeAll(async () => {
  plane = await startControlPlane();
  server = await startServer({ kubeconfig: plane.writeKubeconfig({ context: ARN }), flags: ['--demo'] });
});
test.afterAll(() => Promise.all([server?.stop(), plane?.stop()]));

test('a cluster that stops answering says why, and the others keep working', async ({ page }) => {
  await page.goto(`${server.url}/clusters`);
  const rows = page.getByRole('list', { name: 'Clusters' }).getByRole('listitem');
  await expect(rows).toHaveText([/cluster\/payments.*Connected/, /critical.*Recording/]);

  await plane.killApiServer();
  await expect(rows.first()).toContainText(/Unknown.*Disconnected/);
  await expect(rows.first()).toContainText(String(plane.port));
  await rows.last().getByRole('link').click();
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText('kube-proxy runs twice');
});
