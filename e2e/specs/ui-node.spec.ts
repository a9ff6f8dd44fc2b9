import { expect, test } from '@/e2e/lab/fixtures';
import { importFleet, SMALL_FLEET, socket } from './ui-fleet.fixture';

const HOSTILE = '<img src=x onerror=alert(1)>';

let fleet;
test.beforeAll(async ({ demo, request }) => {
  const odd = [
    socket(8080, HOSTILE, 66),
    { protocol: 'udp', address: '0.0.0.0', port: 8472, owners: [], kernel: true },
    { protocol: 'tcp', address: '::', port: 9000, owners: [] },
  ];
  const many = Array.from({ length: 3000 }, (_, index) => socket(12_000 + index, `game-${index}`, 30_000 + index));
  fleet = await importFleet(request, demo.url, [
    ...SMALL_FLEET,
    { name: 'odd', extra: odd },
    { name: 'busy', pool: 'games', extra: many },
  ]);
});

const portRow = (page, port) =>
  page.getByRole('table', { name: 'Ports and their owners' }).getByRole('row', { name: port });

test('a duplicate is shown with the instance that holds no socket, and its command can be copied', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`${fleet}/nodes/web-1`);
  await expect(page.getByRole('table', { name: 'Processes without a socket' })).toContainText('20417');
  await expect(page.getByRole('table', { name: 'Differences from the peer' })).toContainText('Duplicate');

  const finding = page.getByRole('article', { name: 'kube-proxy runs twice' });
  await expect(finding.getByRole('link', { name: 'About' })).toHaveAttribute('href', '/help/findings#duplicate-owner');
  await finding.getByRole('button', { name: 'Copy command' }).click();
  const command = await finding.locator('code').textContent();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(command);
});

test('the kernel differs from an owner that could not be read', async ({ page }) => {
  await page.goto(`${fleet}/nodes/odd`);
  await expect(portRow(page, 'udp/8472')).toContainText('The kernel holds it');
  await expect(portRow(page, 'tcp/9000')).toContainText('The owner could not be read');
});

test('a process name that is markup stays text', async ({ page }) => {
  await page.goto(`${fleet}?node=odd`);
  const cell = page.getByRole('gridcell', { name: 'tcp/8080 on odd' });
  await cell.hover();
  await expect(page.getByRole('tooltip')).toContainText(HOSTILE);
  await cell.click();
  await expect(portRow(page, 'tcp/8080')).toContainText(HOSTILE);
  await expect(page.locator('img')).toHaveCount(0);
});

test('among thousands of listeners the selected one is in view, and any other can be found', async ({ page }) => {
  await page.goto(`${fleet}/nodes/busy?port=tcp/14321`);
  await expect(portRow(page, 'tcp/14321')).toBeInViewport();
  await page.getByRole('button', { name: 'Next ports' }).click();
  await expect(page).toHaveURL(/page=48/);
  await expect(portRow(page, 'tcp/14371')).toBeVisible();
  await page.goBack();
  await expect(portRow(page, 'tcp/14321')).toBeVisible();
  await page.goForward();
  await expect(portRow(page, 'tcp/14371')).toBeVisible();

  await page.getByRole('textbox', { name: 'Find' }).fill('game-2999');
  await expect(portRow(page, /^tcp/)).toHaveText([/tcp\/14999/]);
  await expect(page).toHaveURL(/14321&find=game-2999$/);
});

test('a phone shows the first ports and the selected one, and the rest when asked', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${fleet}/nodes/busy?port=tcp/12020`);
  await expect(portRow(page, /^tcp/)).toHaveCount(6);
  await expect(portRow(page, 'tcp/12020')).toBeVisible();
  await page.getByRole('button', { name: 'Show more of the 3,005 ports' }).click();
  await expect(portRow(page, /^tcp/)).toHaveCount(50);
});

test('a node, a cluster or a page that does not exist says so', async ({ page, demo }) => {
  await page.goto(`${fleet}/nodes/gone`);
  await expect(page.getByText('Not found', { exact: true })).toBeVisible();
  await page.goto(`${demo.url}/clusters/gone`);
  await expect(page.getByText('Not found', { exact: true })).toBeVisible();
  await page.goto(`${demo.url}/gone`);
  await expect(page.getByText('There is no such page')).toBeVisible();
});
