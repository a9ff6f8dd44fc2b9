import { lacks } from '@/e2e/lab/needs';
import { expect, test } from './lab-dashboard.fixture';

test.skip(lacks('nodes'));

const pidsOf = ({ evidence }) => evidence.map(({ pid }) => pid);

test('a second kube-proxy 1.34, with no socket and no event, is one finding until it is killed', async ({
  dashboard,
  witness,
  page,
}) => {
  const { node, proxy } = await dashboard.addHealthyNode('twice');
  await dashboard.openFleet();
  await expect(page.getByText('All 2 nodes are healthy')).toBeVisible();

  const second = await node.startKubeProxy();
  const finding = await dashboard.onlyFinding('twice', 'duplicate-owner');
  expect(finding.severity).toBe('critical');
  expect(pidsOf(finding)).toEqual(expect.arrayContaining([proxy.pid, second.pid]));
  const { listeners, events } = await dashboard.report('twice');
  expect(listeners.flatMap(({ owners }) => owners.map(({ pid }) => pid))).toEqual([proxy.pid, proxy.pid]);
  expect(events.filter(({ warning }) => warning)).toEqual([]);

  await expect(dashboard.findings.getByRole('button', { name: `${finding.title} on 1 of 2 nodes` })).toBeVisible();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned, kube-proxy')).toBeVisible();
  await dashboard.cell('twice', 'tcp/10256', 'Duplicate').click();
  await expect(page).toHaveURL(/\/nodes\/twice\?port=tcp(\/|%2F)10256/);
  for (const { pid } of [proxy, second])
    await expect(dashboard.card(finding)).toContainText(new RegExp(`pid ${pid}\\b`));

  await second.kill();
  await expect(dashboard.findings).toContainText('None were found.');
  await dashboard.expectHealthy('twice');
});

test('a second kube-proxy 1.17 has its warning event and count as evidence', async ({ dashboard, witness }) => {
  const { node, proxy } = await dashboard.addHealthyNode('twice-old', '1.17');
  const second = await node.startKubeProxy({ version: '1.17' });

  const finding = await dashboard.onlyFinding('twice-old', 'duplicate-owner', ({ evidence }) => {
    const event = evidence.find(({ type }) => type === 'event');
    expect(event?.text).toContain('bind: address already in use');
    expect(event?.count).toBeGreaterThan(1);
  });
  expect(pidsOf(finding)).toEqual(expect.arrayContaining([proxy.pid, second.pid]));

  await dashboard.openFleet();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned')).toBeVisible();
  await dashboard.findings.getByRole('button', { name: finding.title }).click();
  const evidence = dashboard.findings.getByRole('list', { name: 'Evidence' }).getByRole('listitem');
  await expect(evidence.filter({ hasText: 'FailedToStartProxierHealthcheck' })).toContainText(/×\d+/);

  // The event outlives the fault, and must not keep the finding open.
  await second.kill();
  await expect(dashboard.findings).toContainText('No open faults.');
  await dashboard.expectHealthy('twice-old');
  expect((await dashboard.report('twice-old')).events).toContainEqual(
    expect.objectContaining({ reason: 'FailedToStartProxierHealthcheck' }),
  );
});

test('a stranger that answers "200 ok" on 127.0.0.1:10256 is a conflict and the wrong responder', async ({
  dashboard,
  witness,
  page,
}) => {
  const { node } = await dashboard.addNode('taken');
  const stranger = await node.startStranger({ name: 'health-shim', listen: [{ address: '127.0.0.1', port: 10256 }] });
  await node.startKubeProxy();

  const finding = await dashboard.onlyFinding('taken', 'port-conflict', ({ evidence }) =>
    expect(evidence).toContainEqual(expect.objectContaining({ type: 'probe' })),
  );
  expect(finding).toMatchObject({ severity: 'critical', move: 'holder', ports: [{ protocol: 'tcp', port: 10256 }] });
  expect(pidsOf(finding)).toContain(stranger.pid);
  expect((await dashboard.report('taken')).probes).toContainEqual(
    expect.objectContaining({ port: 10256, path: '/healthz', status: 200, text: 'ok', verdict: 'wrong-responder' }),
  );

  await dashboard.openFleet();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned, kube-proxy, probe healthy')).toBeVisible();
  await dashboard.cell('taken', 'tcp/10256', 'Conflict, health-shim, loopback only, probe wrong responder').click();
  await expect(dashboard.card(finding)).toContainText('health-shim');
  await expect(dashboard.card(finding)).toContainText('kube-proxy');
  await expect(page.getByRole('row', { name: /tcp\/10256.*health-shim/ }).first()).toContainText('Wrong responder');
});

test('a node without kube-proxy among peers with it is missing a component', async ({ dashboard, witness }) => {
  const { node } = await dashboard.addNode('bare');

  const finding = await dashboard.onlyFinding('bare', 'missing-component');
  expect(finding).toMatchObject({ severity: 'critical', component: 'kube-proxy' });
  await dashboard.openFleet();
  await expect(dashboard.findings.getByRole('button', { name: 'kube-proxy is missing on 1 of 2 nodes' })).toBeVisible();
  await expect(dashboard.cell('bare', 'tcp/10256', 'Missing')).toBeVisible();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned')).toBeVisible();

  await node.startKubeProxy();
  await expect(dashboard.findings).toContainText('No open faults.');
  await dashboard.expectHealthy('bare');
});
