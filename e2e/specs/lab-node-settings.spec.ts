import { lacks } from '@/e2e/lab/needs';
import { nodePortService } from '@/e2e/lab/objects';
import { eventually, expect, test } from './lab-dashboard.fixture';

test.skip(lacks('nodes'));

const EPHEMERAL_RANGE = '/proc/sys/net/ipv4/ip_local_port_range';

test('localhost that resolves to ::1 on a node without IPv6 is unbindable', async ({ dashboard, witness }) => {
  const { node } = await dashboard.addNode('no-ipv6', { ipv6: false, hosts: '::1 localhost\n' });
  await node.startKubeProxy();
  const bind = node.startStranger({ name: 'kubelet', listen: [{ address: '::1', port: 0 }] });
  await expect(bind).rejects.toThrow('EADDRNOTAVAIL');

  const finding = await dashboard.onlyFinding('no-ipv6', 'localhost-unbindable');
  await dashboard.openNode('no-ipv6');
  await expect(dashboard.card(finding)).toContainText('localhost resolves to ::1');

  await node.write('/etc/hosts', '127.0.0.1 localhost\n');
  await expect(dashboard.card(finding)).toBeHidden();
  await dashboard.expectHealthy(witness);
});

test('a NodePort over a host listener shadows it', async ({ dashboard, witness, lab }) => {
  const { node } = await dashboard.addHealthyNode('shadowed');
  await node.startStranger({ name: 'billing', listen: [{ port: 30080 }] });

  const service = await lab.plane.api.apply(nodePortService('default', 'web', 30080));
  try {
    const finding = await dashboard.onlyFinding('shadowed', 'shadowed-port');
    expect(finding.ports).toEqual([{ protocol: 'tcp', port: 30080 }]);
    await dashboard.openFleet();
    await expect(dashboard.cell(witness, 'tcp/30080', 'Forwarded')).toBeVisible();
    await dashboard.cell('shadowed', 'tcp/30080', 'Shadowed').click();
    await expect(dashboard.card(finding)).toContainText('billing');
    await expect(dashboard.card(finding)).toContainText('default/web');
  } finally {
    await lab.plane.api.delete(service);
  }
  await dashboard.expectHealthy('shadowed');
});

test('an outbound connection from port 10256 is named as what blocks kube-proxy', async ({ dashboard, witness }) => {
  const node = await dashboard.lab.addNode('outbound');
  await node.startStranger({ name: 'collector', listen: [{ port: 5140 }] });
  await node.write(EPHEMERAL_RANGE, '10256 10256');
  const shipper = await node.startStranger({ name: 'log-shipper', connect: { address: node.address, port: 5140 } });
  await node.write(EPHEMERAL_RANGE, '32768 60999');
  const proxy = await node.startKubeProxy();
  expect(proxy.output).toContain('10256: bind: address already in use');
  await node.startAgent();

  const finding = await dashboard.onlyFinding('outbound', 'port-conflict');
  expect(finding.evidence).toContainEqual(expect.objectContaining({ pid: shipper.pid }));
  await dashboard.openFleet();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned')).toBeVisible();
  await dashboard.cell('outbound', 'tcp/10256', 'Conflict').click();
  await expect(dashboard.card(finding)).toContainText('log-shipper');
  await expect(dashboard.card(finding)).toContainText('ip_local_reserved_ports');
});

test('a NodePort in the ephemeral range is a warning until it is reserved', async ({ dashboard, witness, lab }) => {
  const { node } = await dashboard.addHealthyNode('wide-range');
  await node.write(EPHEMERAL_RANGE, '20000 60999');
  const service = await lab.plane.api.apply(nodePortService('default', 'api', 30443));
  try {
    const finding = await dashboard.onlyFinding('wide-range', 'ephemeral-overlap');
    expect(finding).toMatchObject({ severity: 'warning', ports: [{ protocol: 'tcp', port: 30443 }] });
    await dashboard.openNode('wide-range');
    await expect(dashboard.card(finding)).toContainText(/20000.60999/);

    await node.write('/proc/sys/net/ipv4/ip_local_reserved_ports', '30000-32767');
    await expect(dashboard.findings).toContainText('None were found.');
    await dashboard.expectHealthy(witness);
  } finally {
    await lab.plane.api.delete(service);
  }
});

test("a draining node's 503 stays quiet", async ({ dashboard, witness, lab, page }) => {
  const since = new Date();
  const { node } = await dashboard.addHealthyNode('draining');
  const taints = [{ key: 'ToBeDeletedByClusterAutoscaler', effect: 'NoSchedule' }];
  await lab.plane.api.patch(node.object, { spec: { taints } });

  await eventually(async () => {
    expect((await dashboard.report('draining')).probes).toContainEqual(
      expect.objectContaining({ path: '/healthz', status: 503, verdict: 'draining' }),
    );
  });
  expect((await dashboard.report('draining')).findings).toEqual([]);
  await dashboard.openFleet();
  await expect(dashboard.cell('draining', 'tcp/10256', 'Owned, kube-proxy, probe draining')).toBeVisible();
  await expect(dashboard.cell(witness, 'tcp/10256', 'Owned, kube-proxy, probe healthy')).toBeVisible();
  await expect(page.getByText('All 2 nodes are healthy')).toBeVisible();

  await lab.plane.api.patch(node.object, { spec: { taints: [] } });
  await dashboard.expectStayedQuiet('draining', since);
});
