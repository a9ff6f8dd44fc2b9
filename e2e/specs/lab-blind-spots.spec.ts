import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { AGENT_RULES } from '@/e2e/lab/node';
import { startRelay } from '@/e2e/lab/relay';
import { startServer } from '@/e2e/lab/serve';
import { API_VERSION } from '@/lib/model/kubernetes-names';
import { eventually, expect, LabDashboard, test } from './lab-dashboard.fixture';

test.skip(lacks('nodes'));

test('an agent that is killed, or whose writes are refused, turns its row stale', async ({
  dashboard,
  witness,
  page,
}) => {
  const [killed, refused] = await Promise.all([
    dashboard.addHealthyNode('killed'),
    dashboard.addHealthyNode('refused'),
  ]);
  await dashboard.openFleet();
  await expect(page.getByText('All 3 nodes are healthy')).toBeVisible();

  await killed.agent.kill();
  await refused.node.agentAccount.grant([]);
  for (const name of ['killed', 'refused']) {
    await dashboard.onlyFinding(name, 'agent-silent');
    const { sight, cells } = await dashboard.report(name);
    expect({ sight, states: cells.map(({ state }) => state) }).toEqual({
      sight: 'stale',
      states: ['no-data', 'no-data'],
    });
  }
  expect(refused.agent.running).toBe(true);
  await expect(page.getByText('2 of 3 nodes stopped reporting')).toBeVisible();
  await expect(page.getByRole('rowheader', { name: /Stale for/ }).first()).toBeVisible();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned')).toBeVisible();

  await dashboard.openNode('refused');
  await expect(dashboard.banner('This data is stale.')).toContainText(/last heard .* ago/);
  await refused.node.agentAccount.grant(AGENT_RULES);
  await expect(dashboard.banner('This data is stale.')).toBeHidden();
  await dashboard.expectHealthy('refused');
});

test('a malformed SocketTable marks its node and breaks nothing else', async ({ dashboard, witness, lab, page }) => {
  await lab.addNode('garbled');
  const spec = { listeners: [{ protocol: 'tcp', address: '0.0.0.0', port: 99_999 }] };
  await lab.plane.api.apply({ apiVersion: API_VERSION, kind: 'SocketTable', metadata: { name: 'garbled' }, spec });

  await eventually(async () => {
    expect(await dashboard.report('garbled')).toMatchObject({
      sight: 'malformed',
      problem: expect.stringContaining('port'),
    });
  });
  await dashboard.openFleet();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned')).toBeVisible();
  await expect(dashboard.cell('garbled', 'tcp/10256', 'No data')).toBeVisible();
  await page.getByRole('rowheader', { name: /garbled.*Malformed/ }).click();
  await expect(dashboard.banner('SocketTable cannot be read')).toContainText('port');
});

test('a lost connection is a banner with the age of the data, and heals by itself', async ({ lab, page }) => {
  const relay = await startRelay(lab.plane.port);
  const server = await startServer({
    kubeconfig: lab.plane.writeKubeconfig({ server: `https://127.0.0.1:${relay.port}` }),
  });
  const dashboard = new LabDashboard(lab, server, page);
  const state = async () => (await server.api('/clusters/lab')).connection.state;
  try {
    const since = new Date();
    const [{ node }] = await Promise.all([dashboard.addHealthyNode('changes'), dashboard.addHealthyNode('stays')]);
    await dashboard.openFleet();
    await expect(page.getByText('All 2 nodes are healthy')).toBeVisible();

    relay.cut();
    const banner = dashboard.banner('The connection to the cluster is lost.');
    await expect(banner).toContainText(/What you see is .* old/);
    await expect(page.getByText('All 2 nodes are healthy')).toBeHidden();
    expect(await state()).toBe('lost');
    await expect(page.getByText('2 not current')).toBeVisible();
    await node.startKubeProxy();

    await server.restart();
    await eventually(async () => expect((await dashboard.report('stays')).sight).toBe('unconfirmed'));
    expect((await server.api('/clusters/lab/matrix?state=healthy')).rows).toEqual([]);
    await page.keyboard.press('/');
    await expect(page.getByRole('dialog').getByRole('note')).toContainText('lab is not current');
    await page.keyboard.press('Escape');

    relay.restore();
    await expect(banner).toBeHidden();
    expect(await state()).toBe('connected');
    await expect(dashboard.cell('changes', 'tcp/10256', 'Duplicate')).toBeVisible();
    await dashboard.expectStayedQuiet('stays', since);
  } finally {
    await Promise.all([server.stop(), relay.stop()]);
  }
});

test('without the CRD it shows nodes, events and declared ports, and how to install the agent', async ({ page }) => {
  const lab = await startLab({ crd: false });
  const server = await startServer({ kubeconfig: lab.plane.kubeconfig });
  const dashboard = new LabDashboard(lab, server, page);
  try {
    const node = await lab.addNode('unseen');
    await node.applyPod({ name: 'exporter-x2k4q', container: 'exporter', ports: [9100] });
    await node.startKubeProxy({ version: '1.17' });
    const second = await node.startKubeProxy({ version: '1.17' });

    await dashboard.onlyFinding('unseen', 'bind-failure');
    expect((await dashboard.report('unseen')).sight).toBe('no-agent');
    await dashboard.openFleet();
    const banner = dashboard.banner('The agent is not installed.');
    await expect(banner).toContainText(/helm|kubectl/);
    await dashboard.cell('unseen', 'tcp/9100', 'Declared').click();
    await expect(page.getByRole('region', { name: 'Events' })).toContainText('FailedToStartProxierHealthcheck');

    await second.kill();
    await lab.plane.installCrd();
    await node.startAgent();
    await expect(banner).toBeHidden();
    await dashboard.expectHealthy('unseen');
  } finally {
    await Promise.all([server.stop(), lab.stop()]);
  }
});
