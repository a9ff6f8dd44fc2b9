import { readFile } from 'node:fs/promises';
import { expect, test } from '@/e2e/lab/fixtures';
import { lacks } from '@/e2e/lab/needs';
import { importFleet, SMALL_FLEET } from './ui-fleet.fixture';

const TITLE = '<img src=x onerror="document.title=1"> 100% & **more**';
const NOTE = '<script>document.title=1</script>\n[link](javascript:1) =1+1';

async function createIncident(page, title) {
  await page.getByRole('button', { name: 'Create incident' }).first().click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Title').fill(title);
  await dialog.getByLabel('First note').fill(NOTE);
  await dialog.getByRole('button', { name: 'Create incident' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(title);
}

async function download(page, format) {
  await page.getByRole('button', { name: 'Export' }).click();
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: format }).click(),
  ]);
  return readFile(await file.path(), 'utf8');
}

test('an incident keeps text as text, outlives its import, exports and is deleted', async ({ page, request, demo }) => {
  const fleet = await importFleet(request, demo.url, SMALL_FLEET);
  await page.goto(fleet);
  await createIncident(page, TITLE);
  const deleted = await request.delete(`${demo.url}/api/v1/imports/${fleet.split('import-').at(-1)}`);
  expect(deleted.status()).toBe(204);
  await page.reload();
  await expect(page).toHaveTitle(`${TITLE} · Portlight`);

  const notes = page.getByRole('list', { name: 'Notes' });
  await expect(notes).toContainText(NOTE);
  await expect(notes.locator('a, script')).toHaveCount(0);
  await expect(page.getByRole('article', { name: 'kube-proxy runs twice' })).toContainText('20417');
  await expect(page.getByRole('table', { name: 'Ports and their owners' })).toContainText('kubelet');
  await expect(page.getByRole('region', { name: 'Then and now' })).toContainText('has no present');

  await page.getByRole('button', { name: 'Rename' }).click();
  await page.getByRole('dialog').getByLabel('Title').fill(`${TITLE} again`);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`${TITLE} again`);
  expect(JSON.parse(await download(page, 'JSON'))).toMatchObject({ title: `${TITLE} again`, notes: [{ text: NOTE }] });
  expect(await download(page, 'Markdown')).toContain('20417');

  await page.goto(`${demo.url}/incidents`);
  await page.getByLabel('Find').fill('100% &');
  await expect(page).toHaveURL(/search=/);
  await page.getByRole('link', { name: TITLE }).click();
  await page.getByRole('button', { name: /^Delete/ }).click();
  await page.getByRole('button', { name: 'Delete incident' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Incidents');
  await expect(page.getByText(TITLE)).toHaveCount(0);
});

test('a note whose reply was lost is stored once, a colleague’s arrives by itself, and a deletion is told', async ({
  page,
  request,
  demo,
}) => {
  const data = { cluster: 'demo', nodes: ['legacy-02'], title: 'Offline' };
  const { id, url } = await (await request.post(`${demo.url}/api/v1/incidents`, { data })).json();
  await page.goto(url);
  await page.getByLabel('New note').fill('Drained the node.');
  await page.route('**/notes', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.getByRole('button', { name: 'Add note' }).click();
  await expect(page.getByText('may or may not have gone through')).toBeVisible();

  await page.getByRole('button', { name: 'Add note' }).click();
  await expect(page.getByLabel('New note')).toHaveValue('');

  await request.post(`${demo.url}/api/v1/incidents/${id}/notes`, { data: { text: 'Rolled back.' } });
  await request.patch(`${demo.url}/api/v1/incidents/${id}`, { data: { title: 'Resolved' } });
  await expect(page.getByRole('list', { name: 'Notes' })).toContainText('Rolled back.');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Resolved');
  await expect(page.getByRole('list', { name: 'Notes' }).getByRole('listitem')).toHaveCount(2);

  await request.delete(`${demo.url}/api/v1/incidents/${id}`);
  await expect(page.getByText('This incident has been deleted.')).toBeVisible();
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('menuitem', { name: 'Markdown' }).click();
  await expect(page.getByRole('dialog', { name: 'Nothing was exported' })).toContainText('no such incident');
});

test('a filter that was just typed is in the copied link and in the incident', async ({ page, context, demo }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`${demo.url}/clusters/demo`);
  await page.getByRole('textbox', { name: 'Node' }).fill('legacy-02');
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/node=legacy-02.*at=/);

  await createIncident(page, 'One of four');
  const row = page.getByRole('table', { name: 'Findings then and now' }).getByRole('row').last();
  await expect(row).toContainText(/kube-proxy runs twice on legacy-02\s*Began .* Lasted at least \dm/);
});

test('only the ticked findings are frozen', async ({ page, demo }) => {
  await page.goto(`${demo.url}/clusters/demo`);
  await page.getByRole('button', { name: 'Create incident' }).first().click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Select none' }).click();
  await dialog.getByRole('checkbox').nth(1).check();
  const title = await dialog.getByLabel('Title').inputValue();
  await dialog.getByRole('button', { name: 'Create incident' }).click();

  const rows = page.getByRole('table', { name: 'Findings then and now' }).getByRole('row');
  await expect(rows).toHaveCount(2);
  await expect(rows.last()).toContainText(title);
});

test('a finding that was not frozen is listed apart, and a frozen one is not', async ({ page, request, demo }) => {
  const [frozen, other] = (await demo.api('/clusters/demo/nodes/general-12')).findings;
  const data = { cluster: 'demo', title: 'One of two', findings: [frozen.id] };
  await page.goto((await (await request.post(`${demo.url}/api/v1/incidents`, { data })).json()).url);
  const also = page.getByRole('heading', { name: 'Also on these nodes now' }).locator('..');
  await expect(also).toContainText(other.title);
  await expect(also).not.toContainText(frozen.title);
});

test('the list is paged, newest first', async ({ page, request, demo }) => {
  const cluster = (await importFleet(request, demo.url, SMALL_FLEET)).split('/').at(-1);
  for (let number = 1; number <= 26; number++) {
    await request.post(`${demo.url}/api/v1/incidents`, { data: { cluster, title: `Paged ${number}` } });
  }
  await page.goto(`${demo.url}/incidents?search=paged`);
  const links = page.getByRole('list', { name: 'Incidents' }).getByRole('link');
  await expect(links).toHaveCount(25);
  await page.getByRole('button', { name: 'Older' }).click();
  await expect(links).toHaveText(['Paged 1']);
  await page.goBack();
  await expect(links.first()).toHaveText('Paged 26');
});

test.describe('on a live node', () => {
  test.skip(lacks('nodes'));

  test('dialogs outlive their finding, and "now" follows the fault while "then" stays', async ({
    page,
    context,
    lab,
    server,
  }) => {
    const node = await lab.addNode('then-and-now');
    await Promise.all([node.startAgent(), node.startKubeProxy()]);
    const second = await node.startKubeProxy();
    const colleague = await context.newPage();
    const card = (tab) => tab.getByRole('article', { name: 'kube-proxy runs twice', includeHidden: true });
    const dialogs = [
      [colleague, 'Silence', 'Reason'],
      [page, 'Create incident', 'First note'],
    ];
    for (const [tab, name, label] of dialogs) {
      await tab.goto(`${server.url}/clusters/lab/nodes/${node.name}`);
      await card(tab).getByRole('button', { name }).click();
      await tab.getByLabel(label).fill('Half a sentence');
    }
    await expect(page.getByRole('checkbox')).toBeChecked();
    await second.kill();
    for (const [tab, , label] of dialogs) {
      await expect(card(tab)).toHaveCount(0);
      await expect(tab.getByLabel(label)).toHaveValue('Half a sentence');
    }
    await colleague.close();
    await expect(page.getByText('This has cleared meanwhile.')).toBeVisible();
    await page.getByRole('dialog').getByRole('button', { name: 'Create incident' }).click();

    const row = page.getByRole('row', { name: /kube-proxy runs twice.*(Still open|Cleared|Node gone)/ });
    await expect(row).toContainText('Cleared');
    await node.startKubeProxy();
    await expect(row).toContainText('Still open');
    await node.remove();
    await expect(row).toContainText('Node gone');
    await expect(row).toContainText(/Ended .* not counting 1 break.*The node was deleted at/);
    await expect(card(page)).toContainText(`pid ${second.pid}`);
    await expect(page.getByText(/^Deleted at/)).toBeVisible();
    await expect(page.getByRole('link', { name: 'Open it now' })).toHaveCount(0);
  });
});
