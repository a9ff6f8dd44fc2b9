import { expect, test } from '@/e2e/lab/fixtures';

const searchField = (page) => page.getByRole('combobox', { name: 'Search every cluster' });

test.beforeEach(async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/demo`);
  await expect(page.getByRole('region', { name: 'Findings' })).toBeVisible();
});

test('a slash opens search, and Enter goes to the port even before the results are in', async ({ page }) => {
  await page.keyboard.press('/');
  await searchField(page).pressSequentially('tcp/10256');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('tcp/10256');
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('a slash in a field is typed, while Ctrl-K searches from anywhere', async ({ page }) => {
  const filter = page.getByRole('search', { name: 'Filter nodes' }).getByLabel('Port', { exact: true });
  await filter.pressSequentially('udp/53');
  await expect(filter).toHaveValue('udp/53');

  await page.keyboard.press('Control+k');
  await searchField(page).fill('<no such thing>');
  await expect(page.getByText('Nothing matches “<no such thing>”.')).toBeVisible();
  await searchField(page).fill('kube-proxy');
  await page.getByRole('group', { name: 'Processes' }).getByRole('option').first().click();
  await expect(page).toHaveURL(/owner=kube-proxy/);
});
