import { expect, test } from '@/e2e/lab/fixtures';
import { expectSound } from './soundness.fixture';
import { importFleet, SMALL_FLEET } from './ui-fleet.fixture';

const LONG_NAME = 'gke-production-europe-west4-highmem-spot-pool-7f3a9c1e-x7k2p';

let problems;
test.beforeEach(({ page, demo }) => {
  problems = [];
  page.on('console', (line) => problems.push(line.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => request.url().startsWith(`${demo.url}/`) || problems.push(request.url()));
});
test.afterEach(() => expect(problems, 'in the console, or asked of another origin').toEqual([]));

test('Fleet, its dialogs and search are sound', async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/demo`);
  await page.getByRole('button', { name: /runs twice on/ }).click();
  await page.getByRole('slider').waitFor();
  await expectSound(page);

  for (const name of ['Silence', 'Create incident', 'Search']) {
    const opener = page.getByRole('button', { name, exact: true }).first();
    await opener.click();
    if (name === 'Search') await page.keyboard.type('kube');
    await page.getByRole('dialog').locator('select, [type=checkbox], [role=option]').first().waitFor();
    await expectSound(page, '[role=dialog]');
    await page.keyboard.press('Escape');
    await expect(opener).toBeFocused();
  }
});

test('Node, Port and Group are sound', async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/demo/nodes/legacy-02?timeline=table`);
  await page.getByRole('table', { name: 'Timeline' }).waitFor();
  await expectSound(page);

  await page.getByRole('link', { name: 'tcp/10256' }).click();
  await page.getByRole('list', { name: 'Holders' }).waitFor();
  await expectSound(page);

  await page.getByRole('button', { name: /runs twice on/ }).click();
  await page.getByRole('link', { name: 'Open the group' }).click();
  await page.getByRole('table', { name: 'Members' }).waitFor();
  await expectSound(page);
});

test('an incident and the list of them are sound', async ({ page, request, demo }) => {
  const data = {
    cluster: 'demo',
    nodes: ['general-07', 'general-09'],
    title: `Checked ${'x'.repeat(60)}`,
    note: 'A note.',
  };
  const { url } = await (await request.post(`${demo.url}/api/v1/incidents`, { data })).json();
  await page.goto(url);
  await page.getByRole('grid', { name: 'Ports by node, now' }).waitFor();
  await page.getByRole('slider').nth(1).waitFor();
  await expectSound(page);
  for (const name of [/^Rename/, /^Delete/]) {
    await page.getByRole('button', { name }).click();
    await page.getByRole('dialog').waitFor();
    await expectSound(page, '[role=dialog]');
    await page.keyboard.press('Escape');
  }

  await page.getByRole('link', { name: 'Incidents' }).first().click();
  await page.getByRole('list', { name: 'Incidents' }).waitFor();
  await expectSound(page);
});

test('an import with a long name, the import form, the overview and help are sound', async ({
  page,
  request,
  demo,
}) => {
  const fleet = await importFleet(request, demo.url, [...SMALL_FLEET, { name: LONG_NAME, secondProxy: true }]);
  const screens = {
    [fleet]: page.getByRole('list', { name: 'Read' }),
    [`${demo.url}/import`]: page.getByRole('region', { name: 'Recent imports' }).getByRole('list'),
    [`${demo.url}/clusters`]: page.getByRole('list', { name: 'Clusters' }),
    [`${demo.url}/help/findings`]: page.getByRole('article'),
  };
  for (const [url, loaded] of Object.entries(screens)) {
    await page.goto(url);
    await loaded.waitFor();
    await expectSound(page);
  }
});

test('a page that does not exist is sound', async ({ page, demo }) => {
  await page.goto(`${demo.url}/nowhere`);
  await page.getByText('There is no such page').waitFor();
  await expectSound(page);
  // The browser itself logs the status.
  expect(problems.splice(0)).toEqual([expect.stringContaining('404')]);
});
