import { readFile } from 'node:fs/promises';
import { expect, test } from '@/e2e/lab/fixtures';
import { importFleet, SMALL_FLEET, socket } from './ui-fleet.fixture';

let fleet;
test.beforeAll(async ({ demo, request }) => {
  fleet = await importFleet(request, demo.url, SMALL_FLEET);
});

const rows = (page) => page.getByRole('grid').getByRole('rowheader');
const field = (page, name) => page.getByRole('textbox', { name, exact: true });

test('a cell opens its node at that port, and back returns to the unfolded row', async ({ page }) => {
  await page.goto(fleet);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('1 of 5 nodes has a fault');
  await expect(rows(page).first()).toContainText('web-1');
  await page
    .getByRole('grid')
    .getByRole('button', { name: /3 nodes/ })
    .click();
  await expect(page).toHaveURL(/unfold=/);
  const cell = page.getByRole('gridcell', { name: 'tcp/10250 on web-3' });
  // For a new tab.
  await cell.hover();
  await expect(cell.getByRole('link')).toHaveAttribute('href', /\/nodes\/web-3\?port=tcp\/10250$/);
  await cell.click();

  await expect(page).toHaveURL(`${fleet}/nodes/web-3?port=tcp/10250`);
  await expect(page.locator('tbody[aria-current]')).toContainText(/tcp\/10250.*kubelet.*700/);
  await page.goBack();
  await expect(rows(page)).toHaveCount(6);
});

test('filters live in the URL, and back and forward step through them', async ({ page }) => {
  await page.goto(fleet);
  await field(page, 'Node').fill('web');
  await expect(rows(page)).toHaveText([/web-1/, /3 nodes/]);
  await expect(page).toHaveURL(`${fleet}?node=web`);
  await page.getByRole('combobox', { name: 'State' }).selectOption('faulty');
  await expect(rows(page)).toHaveText([/web-1/]);
  await expect(page).toHaveURL(/state=faulty/);

  await page.goBack();
  await expect(rows(page)).toHaveCount(2);
  await page.goBack();
  await expect(rows(page)).toHaveCount(3);
  await expect(field(page, 'Node')).toHaveValue('');
  await page.goForward();
  await expect(field(page, 'Node')).toHaveValue('web');
  await expect(rows(page)).toHaveCount(2);
});

test('typing after Back adds an entry, and overwrites none', async ({ page }) => {
  await page.goto(fleet);
  await field(page, 'Node').fill('web');
  await expect(page).toHaveURL(`${fleet}?node=web`);
  await page.goBack();
  await expect(field(page, 'Node')).toHaveValue('');
  await field(page, 'Node').fill('db');
  await expect(page).toHaveURL(`${fleet}?node=db`);
  await page.goBack();
  await expect(page).toHaveURL(fleet);
});

test('a change to the URL outlasts the router’s late write of the one before', async ({ page }) => {
  const state = page.getByRole('combobox', { name: 'State' });
  await page.goto(`${fleet}?node=web`);
  await state.selectOption('faulty');
  await expect(page).toHaveURL(/state=faulty/);
  // What Next.js does when it finishes drawing the earlier URL only now.
  await page.evaluate(() => history.replaceState(history.state, '', '?node=web'));
  await field(page, 'Port').fill('10256');
  await expect(page).toHaveURL(`${fleet}?node=web&state=faulty&port=10256`);
});

for (const query of ['selector=pool%3Ddb', 'port=5432', 'owner=postgres']) {
  test(`?${query} finds the database, and counts the fault that it hides`, async ({ page }) => {
    await page.goto(`${fleet}?${query}`);
    await expect(rows(page)).toHaveText([/db-1/]);
    await expect(page.getByText('The filters hide 1 open fault.')).toBeVisible();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('No faults match the filters');
  });
}

test('a filter that is refused says why, and the view stays', async ({ page }) => {
  await page.goto(`${fleet}?node=db`);
  await expect(rows(page)).toHaveText([/db-1/]);
  await field(page, 'Port').fill('http');
  await expect(page.getByRole('search').getByRole('alert')).toContainText('"http" is not a port');
  await expect(rows(page)).toHaveText([/db-1/]);
  await expect(field(page, 'Port')).toBeFocused();
});

test('no match counts what is hidden, and offers the way back', async ({ page }) => {
  await page.goto(`${fleet}?node=nothing`);
  await expect(page.getByText('The filters hide all 5 nodes.')).toBeVisible();
  await page.getByRole('button', { name: 'Show all nodes' }).click();
  await expect(rows(page)).toHaveCount(3);
});

test('an export holds what the filters show', async ({ page }) => {
  await page.goto(`${fleet}?port=5432`);
  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Ports as CSV' }).click();
  const lines = (await readFile(await (await download).path(), 'utf8')).trim().split('\n');
  expect(lines.slice(1)).toEqual([expect.stringMatching(/db-1.*5432.*postgres/)]);
});

test('the keyboard reaches every cell of a matrix too large to draw', async ({ page, request, demo }) => {
  const extra = Array.from({ length: 60 }, (_, index) => socket(2000 + index, 'app', 50));
  const nodes = Array.from({ length: 300 }, (_, index) => ({ name: `node-${100 + index}`, extra }));
  await page.goto(`${await importFleet(request, demo.url, nodes)}?unfold=all`);
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '302');
  await rows(page).first().focus();
  expect(await page.getByRole('gridcell').count()).toBeLessThan(1000);

  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('gridcell', { name: 'tcp/22 on node-100' })).toBeFocused();
  await expect(page.getByRole('tooltip')).toContainText('sshd');

  await page.keyboard.press('Control+End');
  await page.keyboard.press('ArrowLeft');
  const corner = page.getByRole('gridcell', { name: 'tcp/10256 on node-399' });
  await expect(corner).toBeFocused();
  await expect(corner).toBeInViewport();
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/nodes\/node-399\?port=tcp\/10256$/);
});

test('a node without data is never drawn as free or called healthy', async ({ page, request, demo }) => {
  await page.goto(await importFleet(request, demo.url, [{ name: 'seen' }, { name: 'dark', agent: false }]));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('No faults found, but 1 of 2 nodes cannot be seen');
  await field(page, 'Port').fill('22');
  await expect(page.getByRole('grid')).toHaveAttribute('aria-colcount', '3');
  await page.getByRole('gridcell', { name: 'tcp/22 on dark: No data' }).click();
  await expect(page.getByText('Nothing is known of tcp/22 on this node.')).toBeVisible();
});

test("a phone shows each row's faults whole, and the timeline's peaks", async ({ page, demo }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${demo.url}/clusters/demo`);
  for (const fault of [/runs twice/, /holds kube-proxy's port/, /localhost resolves/]) {
    const notes = rows(page).getByText(fault);
    await expect
      .poll(() =>
        notes.evaluate((text) => {
          const next = text.closest('[role=row]').nextElementSibling.getBoundingClientRect();
          const overflow = text.scrollHeight - text.clientHeight + text.scrollWidth - text.clientWidth;
          return overflow === 0 && text.getBoundingClientRect().bottom <= next.top;
        }),
      )
      .toBe(true);
  }
  await expect(page.getByRole('list', { name: 'Lanes' }).getByText('peak 4')).toBeVisible();
});
