import { afterEach, beforeEach, expect, test } from 'vitest';
import { apiOver } from '@/lib/api/api.fixture';
import { HEALTHY, proc, service, socket } from '@/lib/diagnosis/node.fixture';
import { policyOf, rulesText } from '@/lib/policy/policy.fixture';
import { buildMatrix } from '@/lib/views/matrix';
import { simulatedCluster, START, TABLES } from './simulated-cluster.fixture';

const policyWith = (...rules) => policyOf(rulesText('ports: [10250, 10256]', ...rules), START);
const withDebugger = (port) => ({ ...TABLES.healthy, listeners: [...HEALTHY, socket(port, proc('dlv', 70))] });

let c;
beforeEach(async () => (c = await simulatedCluster(['a', 'b', 'c'], { policy: policyWith() })));
afterEach(() => c.history.close());
const alerting = () => c.cluster.state.alerting().map(({ node, holder }) => `${node} ${holder}`);

test('strays and node ports group, alert, outlast a restart and are silenced like any finding', async () => {
  for (const node of ['a', 'b']) c.publish(node, withDebugger(2345));
  c.apply('service', 'shop/front', service(30080));
  await c.pass(92);
  await c.restart();
  expect(alerting().sort()).toEqual(['a dlv', 'b dlv', 'null shop/front']);
  c.silence(c.cluster.state.findings().find(({ node }) => node === 'a').group);
  expect(alerting()).toEqual(['null shop/front']);
  c.apply('service', 'shop/front', undefined);
  await c.pass(1);
  expect(alerting()).toEqual([]);
});

test('a rule that expires opens a finding, with no change to the file or the node', async () => {
  c.publish('a', withDebugger(2345));
  c.settings.policy = policyWith('ports: 2345, expires: "2026-03-02T00:00:40Z"');
  await c.pass(9);
  expect(c.cluster.state.findings()).toEqual([]);
  await c.pass(1);
  expect(c.cluster.state.findings()).toMatchObject([{ node: 'a', cause: 'expired' }]);
});

test('the matrix marks a fixed port, and gives random ones no column', async () => {
  c.publish('a', withDebugger(2345));
  c.publish('b', withDebugger(41234));
  await c.pass(31);
  const { rows, columns } = await buildMatrix(await c.cluster.snapshot(), {}, c.settings.catalog);
  expect(rows.flatMap(({ cells }) => cells.filter(({ state }) => state === 'unexpected'))).toMatchObject([
    { port: 2345 },
  ]);
  expect(columns.map(({ port }) => port)).not.toContain(41234);
});

test('an incident freezes a stray and a node port, with the rules that they offer', async () => {
  c.publish('a', withDebugger(2345));
  c.apply('service', 'shop/front', service(30080));
  await c.pass(31);
  const api = apiOver(c.history, () => c.cluster);
  const { id } = await api.json('/incidents', { cluster: 'prod', title: 'Strays' });
  const markdown = await api.text(`/incidents/${id}/export?format=markdown`);
  expect(markdown).toContain('```yaml\n- { owner: dlv, ports: [2345] }\n```');
  expect(markdown).toContain('```yaml\n- { owner: shop/front, ports: [30000-32767] }\n```');
});
