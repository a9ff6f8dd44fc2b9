import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@/e2e/lab/fixtures';

async function expectSound(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

for (const [colorScheme, width] of [
  ['light', 1440],
  ['dark', 390],
]) {
  test(`Fleet and Node in ${colorScheme} at ${width}px pass axe, log nothing and stay on their origin`, async ({
    page,
    demo,
  }) => {
    const complaints = [];
    page.on('console', (message) => complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('request', (request) => request.url().startsWith(`${demo.url}/`) || complaints.push(request.url()));
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });

    await page.goto(`${demo.url}/clusters/demo`);
    await page.getByRole('button', { name: /runs twice on/ }).click();
    await expect(page.getByRole('region', { name: 'Timeline' })).toBeVisible();
    await expectSound(page);

    await page.getByRole('list', { name: 'Nodes' }).getByRole('link').first().click();
    await expect(page.getByRole('article').first()).toBeVisible();
    await expect(page.getByRole('region', { name: 'Timeline' })).toBeVisible();
    await expectSound(page);
    expect(complaints).toEqual([]);
  });
}
