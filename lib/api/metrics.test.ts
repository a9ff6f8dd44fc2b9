import { afterEach, expect, test } from 'vitest';
import { DETECTOR, proc } from '@/lib/diagnosis/node.fixture';
import { simulatedCluster, TABLES } from '@/lib/fleet/simulated-cluster.fixture';
import { createMetrics } from './metrics';

let c;
afterEach(() => c.history.close());

async function groupLines(holder, details) {
  c = await simulatedCluster(['web-1', 'web-2']);
  c.publish('web-1', TABLES.taken(holder));
  await c.pass(95);
  const fleet = { history: c.history, settings: c.settings, clusters: () => [c.cluster] };
  return (await createMetrics(fleet, details).metrics()).match(/^portlight_group_.*/gm).join('\n');
}

test.each([
  [DETECTOR, 'node-problem-detector takes tcp/10256 from kube-proxy'],
  [proc('payroll', 7), 'another program takes tcp/10256 from kube-proxy'],
])(
  "an alert's text names the port and programs of the catalog, and no node or other process",
  async (holder, title) => {
    const lines = await groupLines(holder, false);
    expect(lines).toMatch(/^portlight_group_alerting.* 1$/m);
    expect(lines).toContain(`title="${title}"`);
    expect(lines).not.toMatch(/web-1|payroll/);
  },
);

test('with details it has all that a notification has', async () => {
  expect(await groupLines(proc('payroll', 7), true)).toMatch(/Holder: payroll.*Nodes: web-1.*Remedy: /);
});
