import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { lacks } from '@/e2e/lab/needs';
import { startServer } from '@/e2e/lab/serve';
import { eventually, expect, LabDashboard, test } from './lab-dashboard.fixture';

test.skip(lacks('nodes'));

/** The API hides what has expired at once, so only the database shows that retention has run. */
function storedNodes({ dataDir }) {
  const database = new Sqlite(join(dataDir, 'history.db'), { readonly: true });
  const names = database.prepare('select distinct subject from nodes').pluck().all();
  database.close();
  return names;
}

test('the timeline shows when a duplicate started and was killed, and ?at= between them shows it', async ({
  dashboard,
  server,
  page,
}) => {
  const { node } = await dashboard.addHealthyNode('once-twice');
  const startedAt = Date.now();
  const second = await node.startKubeProxy();
  const finding = await dashboard.onlyFinding('once-twice', 'duplicate-owner');
  const between = (await dashboard.report('once-twice')).asOf;
  await second.kill();
  await dashboard.expectHealthy('once-twice');
  const clearedAt = Date.now();

  let span;
  await eventually(async () => {
    const { findings } = await server.api('/clusters/lab/nodes/once-twice/timeline');
    expect(findings).toMatchObject([{ id: finding.id, to: expect.any(String) }]);
    [span] = findings;
  });
  const moments = [startedAt, Date.parse(span.from), Date.parse(between), Date.parse(span.to), clearedAt];
  expect(moments).toEqual(moments.toSorted((a, b) => a - b));
  const idsAt = async (at) => (await dashboard.report('once-twice', `?at=${at}`)).findings.map(({ id }) => id);
  expect(await idsAt(new Date(startedAt).toISOString())).toEqual([]);
  expect(await idsAt(between)).toEqual([finding.id]);
  expect(await idsAt(span.to)).toEqual([]);

  await dashboard.openNode('once-twice');
  await expect(dashboard.findings).toContainText('None were found.');
  const timeline = page.getByRole('region', { name: 'Timeline' });
  await timeline.getByRole('button', { name: 'Table' }).click();
  const times = timeline.getByRole('row').filter({ hasText: finding.title }).getByRole('time');
  await expect(times.first()).toHaveAttribute('datetime', span.from);
  await expect(times.last()).toHaveAttribute('datetime', span.to);

  await dashboard.openNode('once-twice', `?at=${between}`);
  await expect(page.getByRole('status').filter({ hasText: 'You are viewing the past' })).toBeVisible();
  await expect(dashboard.card(finding)).toContainText(`pid ${second.pid}`);
  await page.getByRole('button', { name: 'Back to live' }).click();
  await expect(dashboard.card(finding)).toBeHidden();
});

test('an incident link outlives the fault, the node, its events, retention and SIGKILL', async ({
  lab,
  page,
  browser,
}) => {
  const server = await startServer({ kubeconfig: lab.plane.kubeconfig });
  const dashboard = new LabDashboard(lab, server, page);
  const colleague = await browser.newPage();
  const frozenText = (tab) => tab.getByRole('region', { name: 'Findings then' }).innerText();
  try {
    const { node } = await dashboard.addHealthyNode('doomed', '1.17');
    const second = await node.startKubeProxy({ version: '1.17' });
    const finding = await dashboard.onlyFinding('doomed', 'duplicate-owner', ({ evidence }) =>
      expect(evidence).toContainEqual(expect.objectContaining({ type: 'event' })),
    );
    await dashboard.openNode('doomed');
    await page.getByRole('button', { name: 'Create incident' }).first().click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Title').fill('Two proxies on doomed');
    await dialog.getByLabel('First note').fill('Seen after the rollout.');
    await dialog.getByRole('button', { name: 'Create incident' }).click();
    await expect(page.getByRole('table', { name: 'Findings then and now' })).toContainText('Still open');
    const link = new URL(page.url());
    const incident = await server.api(link.pathname);
    expect(incident.findings).toMatchObject([{ id: finding.id }]);
    const text = await frozenText(page);
    expect(text).toContain('FailedToStartProxierHealthcheck');

    await expect.poll(() => storedNodes(server)).toEqual(['doomed']);

    await second.kill();
    await dashboard.expectHealthy('doomed');
    await node.remove();
    await lab.plane.api.delete('/api/v1/namespaces/default/events');
    await server.restart(['--retention', '1s']);
    const past = `/clusters/lab/nodes/doomed?at=${incident.asOf}`;
    await expect.poll(() => storedNodes(server)).toEqual([]);
    await server.kill('SIGKILL');
    await server.restart(['--retention', '1s']);
    await expect(server.api(past)).rejects.toThrow(/ 410 /);

    expect(await server.api(link.pathname)).toEqual(incident);
    await colleague.goto(link.href);
    await expect(colleague.getByRole('heading', { name: 'Two proxies on doomed' })).toBeVisible();
    await expect(colleague.getByText('Seen after the rollout.')).toBeVisible();
    await expect(colleague.getByRole('table', { name: 'Findings then and now' })).toContainText('Node gone');
    expect(await frozenText(colleague)).toBe(text);
    await colleague.goto(server.url + past);
    await expect(colleague.getByText(/expired/i).first()).toBeVisible();
  } finally {
    await Promise.all([colleague.close(), server.stop()]);
  }
});
