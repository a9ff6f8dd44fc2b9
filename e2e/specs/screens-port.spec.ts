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

  await page.getByRole('button', { name: 'Show 8 more' }).click();
  await expect(page).toHaveURL(/more=/);
  await page.getByRole('link', { name: 'db-19' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('db-19');
  await page.goBack();
  await expect(holders.last().getByRole('link')).toHaveCount(20);

  await page.getByRole('search', { name: 'Filter nodes' }).getByLabel('Node').fill('odd');
  await expect(holders).toHaveText([/pgbouncer/]);
  await page.getByRole('button', { name: 'Export' }).click();
  const href = await page.getByRole('menuitem', { name: 'Ports as JSON' }).getAttribute('href');
  expect((await (await request.get(demo.url + href)).json()).ports).toMatchObject([{ node: 'odd-1', port: 5432 }]);
});

test('a port that cannot exist is not found', async ({ page, demo }) => {
  expect((await page.goto(`${demo.url}/clusters/demo/ports/tcp/70000`)).status()).toBe(404);
});
