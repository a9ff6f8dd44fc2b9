import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@/e2e/lab/fixtures';

let incident;
test.beforeAll(async ({ demo, request }) => {
  const data = { cluster: 'demo', title: `Checked ${'x'.repeat(60)}`, note: 'A note.' };
  incident = (await (await request.post(`${demo.url}/api/v1/incidents`, { data })).json()).id;
});

async function expectSound(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html}`)).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, `${page.url()} scrolls sideways`).toBeLessThanOrEqual(0);
}

for (const [colorScheme, width] of [
  ['light', 1440],
  ['dark', 390],
]) {
  test(`${colorScheme} at ${width}px: axe and the console are quiet, and no request leaves`, async ({ page, demo }) => {
    test.slow();
    const complaints = [];
    page.on('console', (line) => ['error', 'warning'].includes(line.type()) && complaints.push(line.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('request', (request) => request.url().startsWith(demo.url) || complaints.push(request.url()));
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });

    const screens = {
      '/import': page.getByRole('region', { name: 'Recent imports' }).getByRole('list'),
      '/help/findings': page.getByRole('article'),
      '/clusters': page.getByRole('list', { name: 'Clusters' }),
      '/incidents': page.getByRole('list', { name: 'Incidents' }),
      [`/incidents/${incident}`]: page.getByRole('slider').last(),
      '/clusters/demo/ports/tcp/10256': page.getByRole('list', { name: 'Holders' }),
      '/clusters/demo?timeline=table': page.getByRole('table', { name: 'Timeline' }),
    };
    for (const [path, loaded] of Object.entries(screens)) {
      await page.goto(demo.url + path);
      await loaded.waitFor({ state: 'attached' });
      await expectSound(page);
    }

    await page.getByRole('button', { name: 'Create incident' }).first().click();
    await page.getByRole('checkbox').first().waitFor();
    await expectSound(page);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Search' }).click();
    await expectSound(page);
    await page.keyboard.type('kube');
    await page.getByRole('dialog').getByRole('option').first().waitFor();
    await expectSound(page);
    expect(complaints).toEqual([]);
  });
}
