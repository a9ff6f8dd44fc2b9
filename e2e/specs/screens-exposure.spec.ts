import { expect, test } from '@/e2e/lab/fixtures';
import { expectSound } from './soundness.fixture';
import { importFleet, socket } from './ui-fleet.fixture';

const postgres = socket(5432, 'postgres', 990);
const fleet = (odd) => [
  ...Array.from({ length: 6 }, (_, number) => ({ name: `db-${number}`, extra: [postgres] })),
  { name: 'db-odd', extra: odd },
  { name: 'dark-1', agent: false },
];
const rowsOf = (page, table) => page.getByRole('table', { name: table, exact: true }).locator('tbody tr');
const heading = (page) => page.getByRole('heading', { level: 1 });

test('Exposure puts dangerous and odd ports first, and two imports compare', async ({ page, request, demo }) => {
  const before = await importFleet(request, demo.url, fleet([postgres]));
  await page.goto(await importFleet(request, demo.url, fleet([socket(2375, 'dockerd', 991)])));
  await page.getByRole('link', { name: 'Exposure' }).click();
  await expect(rowsOf(page, 'Look at these first')).toHaveText([
    /tcp\/2375.*dockerd.*Dangerous.*Open on 1 of 7 nodes.*db-odd/,
    /tcp\/5432.*postgres.*Closed on 1 of 7 nodes.*db-odd/,
  ]);
  await expect(page.getByText('1 node is not fully in sight')).toBeVisible();
  await expectSound(page);
  await page.getByRole('search', { name: 'Filter ports' }).getByLabel('Owner').fill('docker');
  await expect(heading(page)).toHaveText('1 port is open beyond loopback');

  await page.getByRole('link', { name: 'Compare' }).click();
  await page
    .getByRole('group', { name: 'Before' })
    .getByLabel('Cluster or import')
    .selectOption(before.split('/').at(-1)!);
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(rowsOf(page, 'Changes')).toHaveText([/Opened.*tcp\/2375.*db-odd/, /Closed.*tcp\/5432.*db-odd/]);
  await expect(page.getByRole('region', { name: 'Not fully compared' })).toContainText('dark-1');
  await expectSound(page);
  await page.getByRole('button', { name: 'Swap sides' }).click();
  await expect(rowsOf(page, 'Changes')).toHaveText([/Opened.*tcp\/5432/, /Closed.*tcp\/2375/]);
});

test("Compare is reached from a node's peer and from the timeline, and its link is permanent", async ({
  page,
  context,
  demo,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`${demo.url}/clusters/demo/nodes/general-07`);
  await page.getByRole('link', { name: 'Compare in full' }).click();
  const taken = /Changed owner.*tcp\/10256.*kube-proxy.*node-problem-detector/;
  await expect(rowsOf(page, 'Changes').filter({ hasText: taken })).toContainText('1 nodegeneral-07');

  await page.goto(`${demo.url}/clusters/demo`);
  await page.getByRole('link', { name: 'Compare start with now' }).click();
  await expect(rowsOf(page, 'Changes').filter({ hasText: taken })).toContainText('2 nodesgeneral-07general-09');
  const title = await heading(page).innerText();
  await page.getByRole('button', { name: 'Copy link' }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toMatch(/compare\?before=.+&at=/);
  await page.goto(link);
  await expect(heading(page)).toHaveText(title);

  await page.getByRole('group', { name: 'After' }).getByLabel('Node').fill('nowhere');
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByText('no node named "nowhere"')).toBeVisible();
});
