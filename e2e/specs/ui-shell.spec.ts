import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { startControlPlane } from '@/e2e/lab/control-plane';
import { expect, test } from '@/e2e/lab/fixtures';
import { lacks } from '@/e2e/lab/needs';
import { nodeObject } from '@/e2e/lab/objects';
import { startRelay } from '@/e2e/lab/relay';
import { startServer } from '@/e2e/lab/serve';

const heading = (page) => page.getByRole('heading', { level: 1 });
const banner = (page, text) => page.getByRole('main').getByRole('alert').filter({ hasText: text });

test('a copied link pins the time and the filters, also without the clipboard API', async ({ page, context, demo }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  // As over plain http.
  await page.addInitScript(() => Object.defineProperty(navigator, 'clipboard', { value: undefined }));
  await page.goto(`${demo.url}/clusters/demo?state=faulty`);
  const verdict = await heading(page).textContent();
  // The word shows only for a moment, so the page itself watches for it.
  const copied = page.waitForFunction(() => document.querySelector('main').textContent.includes('Copied'));
  await page.getByRole('button', { name: 'Copy link' }).click();
  await copied;

  const colleague = await context.newPage();
  await colleague.goto(`${demo.url}/import`);
  const link = await colleague.evaluate(() => navigator.clipboard.readText());
  expect(link).toMatch(/\/clusters\/demo\?state=faulty&at=\d{4}-.*Z$/);
  await colleague.goto(link);
  await expect(colleague.getByText('You are viewing the past')).toBeVisible();
  await expect(heading(colleague)).toHaveText(verdict);

  await colleague.getByRole('gridcell').first().click();
  await expect(colleague).toHaveURL(/\/nodes\/.*&at=/);
  await colleague.getByRole('button', { name: 'Back to live' }).click();
  await expect(colleague).not.toHaveURL(/at=/);
  await expect(colleague.getByText('You are viewing the past')).toBeHidden();
});

test('a link past retention, or with a broken time, says so and leads to the present', async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/local?at=2001-01-01T00:00:00Z`);
  await expect(page.getByText('This link has expired:')).toBeVisible();
  await page.goto(`${demo.url}/clusters/local?at=yesterday`);
  await expect(page.getByText(/RFC 3339/)).toBeVisible();
  await page.getByRole('button', { name: 'Show the present' }).click();
  await expect(page.getByRole('grid')).toBeVisible();
});

test('the theme and the time zone are remembered', async ({ browser, demo }) => {
  const page = await browser.newPage({ timezoneId: 'Asia/Kolkata', colorScheme: 'light' });
  const { frozenAt } = await demo.api('/clusters/demo');
  await page.goto(`${demo.url}/clusters/demo?at=${frozenAt}`);
  await expect(page.getByText('You are viewing the past')).toHaveText(/ UTC\.$/);
  await page.getByRole('button', { name: 'Switch theme' }).click();
  await page.getByRole('button', { name: 'Time zone' }).click();
  await page.reload();
  await expect(page.getByText('You are viewing the past')).toHaveText(/ UTC\+5:30\.$/);
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await page.close();
});

test('each thing that goes out of sight gets its banner, and the last data stays', async ({ page }) => {
  test.skip(lacks('control-plane'));
  const plane = await startControlPlane({ crd: false });
  const relay = await startRelay(plane.port);
  const kubeconfig = plane.writeKubeconfig({ token: plane.adminToken, server: `https://127.0.0.1:${relay.port}` });
  const server = await startServer({ kubeconfig });
  const node = page.getByRole('rowheader', { name: 'worker-1' });
  const outdated = page.locator('.outdated').getByRole('grid', { name: 'as last seen' });
  try {
    await page.goto(server.url);
    await expect(banner(page, 'The agent is not installed')).toBeVisible();
    await expect(page.getByText('No nodes have been read').or(page.getByText('There are no nodes'))).toBeVisible();
    const lock = new Sqlite(join(server.dataDir, 'history.db')).exec('begin immediate');
    await plane.api.apply(nodeObject('worker-1', '10.0.0.1', {}));
    await expect(node).toContainText('No data');
    await expect(heading(page)).toHaveText('No sockets can be seen');
    await expect(banner(page, 'History is paused')).toContainText('locked');
    lock.close();
    await expect(banner(page, 'History is paused')).toBeHidden();
    await expect(outdated).toBeHidden();

    await relay.cut();
    await expect(banner(page, 'The connection to the cluster is lost')).toContainText(/What you see is \d+s old/);
    await expect(node).toBeVisible();
    await expect(outdated).toBeVisible();
    await expect(page.getByText('Not current: as last seen at')).toBeVisible();
    await expect(page.getByRole('region', { name: 'Findings' })).toContainText('None in what could be seen.');
    const blindAt = new Date().toISOString();

    await server.kill();
    await expect(banner(page, 'Portlight cannot be reached')).toContainText(/What you see is \d+s old/);
    await expect(node).toBeVisible();

    await relay.restore();
    await server.restart();
    await expect(banner(page, /cannot be reached|is lost/)).toHaveCount(0);
    await expect(page.getByRole('grid', { name: 'Ports by node', exact: true })).toBeVisible();
    await page.context().setOffline(true);
    await expect(outdated).toBeVisible();
    await page.context().setOffline(false);

    await plane.api.delete('/api/v1/nodes/worker-1');
    await expect(node).toBeHidden();
    const fleet = page.url();
    await page.goto(`${fleet}/nodes/worker-1?at=${blindAt}`);
    await expect(banner(page, 'Portlight was not watching')).toContainText('This is what it last saw');
    await expect(page.getByRole('region', { name: 'Ports' })).toContainText('Not current');
    await page.getByRole('button', { name: 'Back to live' }).click();
    await expect(page.getByText('Not found', { exact: true })).toBeVisible();
    await expect(page.getByRole('region', { name: 'Timeline' })).toBeVisible();
  } finally {
    await Promise.all([server.stop(), relay.stop(), plane.stop()]);
  }
});
