import { expect, test } from '@/e2e/lab/fixtures';
import { importFleet, socket } from './ui-fleet.fixture';

const FLEET = [
  ...Array.from({ length: 20 }, (_, number) => ({ name: `db-${number}`, extra: [socket(5432, 'postgres', 990)] })),
  { name: 'odd-1', extra: [socket(5432, 'pgbouncer', 991, '127.0.0.1')] },
  { name: 'web-1' },
  { name: 'dark-1', agent: false },
];

test('holders are grouped, odd ones first, and an unseen node is never free', async ({ page, request, demo }) => {
  await page.goto(`${await importFleet(request, demo.url, FLEET)}/ports/tcp/5432`);
  const holders = page.getByRole('list', { name: 'Holders' }).locator('> li');
  await expect(holders).toHaveText([/pgbouncer.*Loopback only.*Unlike most nodes/, /postgres.*Exposed.*on 20 nodes/]);
  await expect(page.getByRole('region', { name: 'Free on' }).getByRole('link')).toHaveText(['web-1']);
  await expect(page.getByRole('region', { name: 'Unknown on' }).getByRole('link')).toHaveText(['dark-1']);

  await page.getByRole('button', { name: 'Export' }).click();
  const csv = await page.getByRole('menuitem', { name: 'Ports as CSV' }).getAttribute('href');
  const lines = (await (await request.get(demo.url + csv)).text()).trim().split('\n').slice(1);
  expect(lines).toHaveLength(FLEET.length);
  expect([lines[0], lines.at(-1)]).toEqual([
    expect.stringMatching(/dark-1.*unknown/),
    expect.stringMatching(/web-1.*free/),
  ]);
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: 'Show 8 more' }).click();
  await expect(page).toHaveURL(/more=/);
  await page.getByRole('link', { name: 'db-19' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('db-19');
  await page.goBack();
  await expect(holders.last().getByRole('link')).toHaveCount(20);

  await page.getByRole('search', { name: 'Filter nodes' }).getByLabel('Node').fill('odd');
  await expect(holders).toHaveText([/pgbouncer/]);
  await page.getByRole('search', { name: 'Filter nodes' }).getByLabel('Labels').fill('pool in (');
  await expect(page.getByRole('search').getByRole('alert')).toContainText('is not a label requirement');
  await expect(holders).toHaveText([/pgbouncer/]);
  await page.getByRole('button', { name: 'Export' }).click();
  const href = await page.getByRole('menuitem', { name: 'Ports as JSON' }).getAttribute('href');
  expect((await (await request.get(demo.url + href)).json()).ports).toMatchObject([{ node: 'odd-1', port: 5432 }]);
});

test('no screen calls a declared port unbound on a node that is out of sight', async ({ page, request, demo }) => {
  const fleet = await importFleet(request, demo.url, [
    { name: 'dark-1', agent: false, declares: 7000 },
    { name: 'web-1', declares: 7000 },
  ]);
  await page.goto(fleet);
  await expect(page.getByRole('gridcell', { name: 'tcp/7000 on dark-1: Declared' })).toHaveClass(/hatched/);
  await expect(page.getByRole('gridcell', { name: 'tcp/7000 on web-1: Declared' })).not.toHaveClass(/hatched/);

  await page.goto(`${fleet}/ports/tcp/7000`);
  const holders = page.getByRole('list', { name: 'Holders' }).locator('> li');
  await expect(holders).toHaveText([/Unknown.*Out of sight.*dark-1/, /Nothing.*No socket.*web-1/]);
  await expect(page.getByRole('group', { name: 'Nodes by their use' })).toHaveText(/No socket1 node.*Unknown1 node/);

  await holders.getByRole('link', { name: 'dark-1' }).click();
  await expect(page.getByRole('region', { name: 'Declared and forwarded' })).toContainText('may be out of sight');
});

test('a port that cannot exist is not found', async ({ page, demo }) => {
  expect((await page.goto(`${demo.url}/clusters/demo/ports/tcp/70000`)).status()).toBe(404);
});
