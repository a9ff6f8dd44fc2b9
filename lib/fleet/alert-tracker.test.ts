import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { pod } from '@/lib/diagnosis/node.fixture';
import { toTime } from '@/lib/model/primitives';
import { trimEvent } from '@/lib/objects/event';
import { isUnseen } from './routine-work';
import { simulatedCluster, TABLES } from './simulated-cluster.fixture';

let c;
beforeEach(async () => (c = await simulatedCluster(['a', 'b', 'c', 'd', 'e'])));
afterEach(() => c.history.close());

/** The seconds until something alerts, or undefined if nothing does. */
async function alertsWithin(seconds, each = (_second) => {}) {
  for (let second = 0; second < seconds; second++) {
    each(second);
    await c.pass(1);
    if (c.cluster.state.alerting().length) return second;
  }
}
const alerting = () => c.cluster.state.alerting().map(({ node, kind }) => `${node} ${kind}`);
const proxyPod = (node, reason) =>
  pod('kube-proxy', [], {
    node,
    phase: 'Pending',
    containers: [{ name: 'kube-proxy', running: false, ready: false, restarts: 0, reason }],
  });

test('a fault alerts once it has been open for a minute, and stops when it ends', async () => {
  c.publish('a', TABLES.twice);
  expect(await alertsWithin(200)).toBe(90);
  c.publish('a', TABLES.healthy);
  await c.pass(1);
  expect(alerting()).toEqual([]);
});

test('a restart of the server keeps an alert', async () => {
  c.publish('a', TABLES.twice);
  await c.pass(100);
  await c.restart();
  expect(alerting()).toEqual(['a duplicate-owner']);
});

test('a silence stops an alert at once, and its end brings it back', async () => {
  c.publish('a', TABLES.twice);
  await c.pass(100);
  c.silence(c.cluster.state.alerting()[0].group);
  expect(alerting()).toEqual([]);
  c.cluster.setSilences([]);
  expect(alerting()).toEqual(['a duplicate-owner']);
});

describe('rollouts', () => {
  test('one that leaves each node without kube-proxy for 50 s is quiet, and so is its rollback', async () => {
    const order = ['a', 'b', 'c', 'c', 'b', 'a'];
    const rollOut = (second) => {
      const node = order[Math.floor(second / 60)];
      if (node) c.publish(node, second % 60 < 50 ? TABLES.withoutProxy : TABLES.healthy);
    };
    expect(await alertsWithin(400, rollOut)).toBeUndefined();
  });

  test.each([
    ['ContainerCreating', 120],
    ['ImagePullBackOff', 90],
  ])('one that is stuck in %s alerts after %i s', async (reason, seconds) => {
    c.publish('a', TABLES.withoutProxy);
    c.setPod(proxyPod('a', reason));
    expect(await alertsWithin(200)).toBe(seconds);
  });

  test('a crash loop alerts though no absence outlasts the grace, until the component has run for two minutes', async () => {
    const crash = (second) => c.publish('a', second % 15 < 10 ? TABLES.withoutProxy : TABLES.healthy);
    expect(await alertsWithin(200, crash)).toBe(90);
    c.publish('a', TABLES.healthy);
    await c.pass(110);
    expect(alerting()).toEqual(['a missing-component']);
    await c.pass(15);
    expect(alerting()).toEqual([]);
  });
});

describe('nodes', () => {
  test('a new one may pull images for five minutes, but one with no pod alerts after two', async () => {
    for (const name of ['slow', 'broken']) c.addNode(name, TABLES.withoutProxy, { ready: false });
    c.setPod(proxyPod('slow', 'ContainerCreating'));
    await c.pass(300);
    expect(alerting()).toEqual(['broken missing-component']);
    await c.pass(95);
    expect(alerting()).toHaveLength(2);
  });

  test('a cordoned one is quiet, and has the usual wait once it is uncordoned', async () => {
    c.setNode('a', { cordoned: true });
    c.publish('a', TABLES.withoutProxy);
    expect(await alertsWithin(600)).toBeUndefined();
    c.setNode('a', { cordoned: false });
    expect(await alertsWithin(200)).toBe(89);
  });

  test('one that stays cordoned alerts in the end', async () => {
    c.setNode('a', { cordoned: true });
    c.publish('a', TABLES.twice);
    expect(await alertsWithin(2000)).toBe(1889);
  });

  test('cordoning does not end an alert, and removal does', async () => {
    c.publish('a', TABLES.twice);
    await c.pass(100);
    c.setNode('a', { cordoned: true });
    await c.pass(5);
    expect(alerting()).toEqual(['a duplicate-owner']);
    c.setNode('a', { leaving: true });
    await c.pass(1);
    expect(alerting()).toEqual([]);
  });

  test('a dead one loses its alerts, while one whose agent alone is silent keeps them', async () => {
    for (const name of ['a', 'b']) c.publish(name, TABLES.twice);
    await c.pass(100);
    for (const name of ['a', 'b']) c.stopAgent(name);
    c.setNode('a', { ready: false });
    await c.pass(600);
    expect(alerting()).toEqual(['b duplicate-owner']);
    await c.pass(100);
    expect(alerting()).toEqual(['b duplicate-owner', 'b agent-silent']);
  });

  test('what a node reports as it shuts down does not alert', async () => {
    c.publish('a', TABLES.withoutProxy);
    await c.pass(10);
    c.stopAgent('a');
    const goDown = (second) => second === 50 && c.setNode('a', { ready: false });
    expect(await alertsWithin(900, goDown)).toBeUndefined();
  });

  test('one that is not Ready alerts while its agent reports', async () => {
    c.setNode('a', { ready: false });
    c.publish('a', TABLES.withoutKubelet);
    expect(await alertsWithin(200)).toBe(90);
  });

  test('one without an agent counts as unseen after ten minutes, unless it is down or leaving', async () => {
    c.addNode('bare', undefined);
    c.addNode('down', undefined, { ready: false });
    c.addNode('leaving', undefined, { leaving: true });
    await c.pass(1);
    const unseen = (later) =>
      [...c.cluster.state.nodes()].flatMap(({ view }) => (isUnseen(view, c.now() + later) ? view.name : []));
    expect([unseen(500_000), unseen(600_000)]).toEqual([[], ['bare']]);
  });
});

describe('Pending pods', () => {
  const pending = (name) =>
    pod('edge', [443], {
      name,
      phase: 'Pending',
      unschedulable: "5 node(s) didn't have free ports for the requested pod ports",
      unschedulableSince: toTime(c.now()),
    });

  test('alert when nothing adds a node', async () => {
    c.setPod(pending('edge-1'));
    expect(await alertsWithin(200)).toBe(90);
  });

  test.each(['TriggeredScaleUp', 'Nominated'])('wait a quarter of an hour after %s', async (reason) => {
    c.setPod(pending('edge-1'));
    const involvedObject = { kind: 'Pod', namespace: 'apps', name: 'edge-1' };
    c.apply('event', 'scale-up', trimEvent({ reason, involvedObject, message: 'a node is coming' }));
    expect(await alertsWithin(1100)).toBe(989);
  });

  test('are quiet while each is scheduled soon, though some always wait', async () => {
    const churn = (second) => {
      if (second % 30) return;
      c.setPod(pending(`edge-${second}`));
      c.apply('pod', `apps/edge-${second - 60}`, undefined);
    };
    expect(await alertsWithin(600, churn)).toBeUndefined();
    expect(c.cluster.state.findings()).toMatchObject([{ kind: 'unschedulable-host-port', state: 'open' }]);
  });
});
