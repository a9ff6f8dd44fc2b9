import { lacks } from '@/e2e/lab/needs';
import { expect, test } from './lab-scene.fixture';

test.skip(lacks('nodes'));

const pidsOf = ({ evidence }) => evidence.map(({ pid }) => pid);

test('a second kube-proxy 1.34, with no socket and no event, is one finding until it is killed', async ({
  scene,
  witness,
  page,
}) => {
  const { node, proxy } = await scene.addHealthyNode('twice');
  await scene.openFleet();
  await expect(page.getByText('All 2 nodes are healthy')).toBeVisible();

  const second = await node.startKubeProxy();
  const finding = await scene.onlyFinding('twice', 'duplicate-owner');
  expect(finding.severity).toBe('critical');
  expect(pidsOf(finding)).toEqual(expect.arrayContaining([proxy.pid, second.pid]));
  const { listeners, events } = await scene.report('twice');
  expect(listeners.flatMap(({ owners }) => owners.map(({ pid }) => pid))).toEqual([proxy.pid, proxy.pid]);
  expect(events.filter(({ warning }) => warning)).toEqual([]);

  await expect(scene.findings.getByRole('button', { name: `${finding.title} on 1 of 2 nodes` })).toBeVisible();
  await expect(scene.cell(witness, 'tcp/10256', 'Owned, kube-proxy')).toBeVisible();
  await scene.cell('twice', 'tcp/10256', 'Duplicate').click();
  await expect(page).toHaveURL(/\/nodes\/twice\?port=tcp(\/|%2F)10256/);
  for (const { pid } of [proxy, second]) await expect(scene.card(finding)).toContainText(new RegExp(`pid ${pid}\\b`));

  await second.kill();
  await expect(scene.findings).toContainText('None were found.');
  await scene.expectHealthy('twice');
});

test('a second kube-proxy 1.17 has its warning event and count as evidence', async ({ scene, witness }) => {
  const { node, proxy } = await scene.addHealthyNode('twice-old', '1.17');
  const second = await node.startKubeProxy({ version: '1.17' });

  const finding = await scene.onlyFinding('twice-old', 'duplicate-owner', ({ evidence }) => {
    const event = evidence.find(({ type }) => type === 'event');
    expect(event?.text).toContain('bind: address already in use');
    expect(event?.count).toBeGreaterThan(1);
  });
  expect(pidsOf(finding)).toEqual(expect.arrayContaining([proxy.pid, second.pid]));

  await scene.openFleet();
  await expect(scene.cell(witness, 'tcp/10256', 'Owned')).toBeVisible();
  await scene.findings.getByRole('button', { name: finding.title }).click();
  const evidence = scene.findings.getByRole('list', { name: 'Evidence' }).getByRole('listitem');
  await expect(evidence.filter({ hasText: 'FailedToStartProxierHealthcheck' })).toContainText(/×\d+/);

  // The event outlives the fault, and must not keep the finding open.
  await second.kill();
  await expect(scene.findings).toContainText('No open faults.');
  await scene.expectHealthy('twice-old');
  expect((await scene.report('twice-old')).events).toContainEqual(
    expect.objectContaining({ reason: 'FailedToStartProxierHealthcheck' }),
  );
});

test('a stranger that answers "200 ok" on 127.0.0.1:10256 is a conflict and the wrong responder', async ({
  scene,
  witness,
  page,
}) => {
  const { node } = await scene.addNode('taken');
  const stranger = await node.startStranger({ name: 'health-shim', listen: [{ address: '127.0.0.1', port: 10256 }] });
  await node.startKubeProxy();

  const finding = await scene.onlyFinding('taken', 'port-conflict', ({ evidence }) =>
    expect(evidence).toContainEqual(expect.objectContaining({ type: 'probe' })),
  );
  expect(finding).toMatchObject({ severity: 'critical', move: 'holder', ports: [{ protocol: 'tcp', port: 10256 }] });
  expect(pidsOf(finding)).toContain(stranger.pid);
  expect((await scene.report('taken')).probes).toContainEqual(
    expect.objectContaining({ port: 10256, path: '/healthz', status: 200, text: 'ok', verdict: 'wrong-responder' }),
  );

  await scene.openFleet();
  await expect(scene.cell(witness, 'tcp/10256', 'Owned, kube-proxy, probe healthy')).toBeVisible();
  await scene.cell('taken', 'tcp/10256', 'Conflict, health-shim, loopback only, probe wrong responder').click();
  await expect(scene.card(finding)).toContainText('health-shim');
  await expect(scene.card(finding)).toContainText('kube-proxy');
  await expect(page.getByRole('row', { name: /tcp\/10256.*health-shim/ }).first()).toContainText('Wrong responder');
});

test('a node without kube-proxy among peers with it is missing a component', async ({ scene, witness }) => {
  const { node } = await scene.addNode('bare');

  const finding = await scene.onlyFinding('bare', 'missing-component');
  expect(finding).toMatchObject({ severity: 'critical', component: 'kube-proxy' });
  await scene.openFleet();
  await expect(scene.findings.getByRole('button', { name: 'kube-proxy is missing on 1 of 2 nodes' })).toBeVisible();
  await expect(scene.cell('bare', 'tcp/10256', 'Missing')).toBeVisible();
  await expect(scene.cell(witness, 'tcp/10256', 'Owned')).toBeVisible();

  await node.startKubeProxy();
  await expect(scene.findings).toContainText('No open faults.');
  await scene.expectHealthy('bare');
});
