import { expect, test } from '@/e2e/lab/fixtures';
import { FINDING_KINDS } from '@/lib/model/finding';

test('every kind of finding has a section that its link lands on', async ({ page, demo }) => {
  for (const kind of FINDING_KINDS) {
    await page.goto(`${demo.url}/help/findings#${kind}`);
    await expect(page.getByRole('heading', { name: kind, exact: true }).and(page.locator(':target'))).toBeInViewport();
  }
});
