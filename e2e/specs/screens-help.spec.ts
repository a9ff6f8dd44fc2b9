import { expect, test } from '@/e2e/lab/fixtures';
import { FINDING_KINDS } from '@/lib/model/finding';

test('every kind of finding has a section that its link lands on', async ({ page, demo }) => {
  for (const kind of FINDING_KINDS) {
    await page.goto(`${demo.url}/help/findings#${kind}`);
    await expect(page.getByRole('heading', { name: kind, exact: true }).and(page.locator(':target'))).toBeInViewport();
  }
});

test('the icon that a page names is served, and so are those that browsers ask for by themselves', async ({
  page,
  demo,
}) => {
  await page.goto(`${demo.url}/help/findings`);
  const named = await page.locator('link[rel=icon]').getAttribute('href');
  for (const path of [named, '/favicon.ico', '/apple-touch-icon.png'])
    expect((await page.request.get(demo.url + path)).headers()['content-type']).toMatch(/^image\//);
});
