import { expect, test } from '@playwright/test';
import { startServer } from '@/e2e/lab/serve';
import { portlight } from '@/e2e/system/command.fixture';

const BASE = '/tools/portlight';

test('under a base path, no page, file, request or link leaves it', async ({ page }) => {
  const server = await startServer({ flags: ['--demo', '--base-path', BASE] });
  const strays = [];
  let loads = 0;
  page.on('load', () => loads++);
  page.on('pageerror', (error) => strays.push(error.message));
  page.on('response', (response) => {
    const { pathname } = new URL(response.url());
    if (!pathname.startsWith(`${BASE}/`) || response.status() >= 400) strays.push(`${response.status()} ${pathname}`);
  });
  async function arriveAt(path) {
    await expect(page).toHaveURL(new RegExp(`^${server.url}${BASE}${path}`));
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    const targets = await page
      .locator('[href]:not([rel=preconnect]), [src], form[action]')
      .evaluateAll((all) =>
        all.map((each) => each.getAttribute('href') ?? each.getAttribute('src') ?? each.getAttribute('action')),
      );
    strays.push(...targets.filter((target) => target.startsWith('/') && !target.startsWith(BASE)));
  }
  try {
    await page.goto(`${server.url}${BASE}/`);
    await expect(page.getByRole('grid')).toBeVisible();
    await arriveAt('/clusters/demo$');
    await page.getByRole('grid').locator('a[href*="/ports/tcp/10256"]').first().click();
    await arriveAt('/clusters/demo/ports/tcp/10256');
    await page.locator('main a[href*="/nodes/general-07"]').first().click();
    await arriveAt('/clusters/demo/nodes/general-07');
    await expect(page.getByRole('heading', { level: 1 })).toContainText('general-07');
    await page.getByRole('link', { name: 'Incidents' }).click();
    await arriveAt('/incidents');
    await expect(page.getByRole('link', { name: 'Incidents' })).toHaveAttribute('aria-current', 'page');
    await page.goBack();
    await arriveAt('/clusters/demo/nodes/general-07');
    expect({ strays, loads }).toEqual({ strays: [], loads: 1 });

    const data = { cluster: 'demo', title: 'Under a path' };
    const { id, url } = await (await page.request.post(`${server.url}${BASE}/api/v1/incidents`, { data })).json();
    expect(url).toBe(`${server.url}${BASE}/incidents/${id}`);
    const status = async (path) => (await fetch(server.url + path)).status;
    const paths = [
      '/healthz',
      '/metrics',
      `${BASE}/healthz`,
      `${BASE}/help`,
      `${BASE}/favicon.ico`,
      '/api/v1/clusters',
    ];
    expect(await Promise.all(paths.map(status))).toEqual([200, 200, 200, 200, 200, 404]);
    const { stdout } = await portlight(['findings', '--server', server.url + BASE, '--cluster', 'demo']);
    expect(stdout).toContain('port-conflict');
  } finally {
    await server.stop();
  }
});
