import { pino } from 'pino';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { DETECTOR, inPod, pod, proc } from '@/lib/diagnosis/node.fixture';
import { simulatedCluster, TABLES } from '@/lib/fleet/simulated-cluster.fixture';
import { listGroups } from '@/lib/views/finding-groups';
import { Notifier } from './notifier';
import { DeliveryError } from './post';

const NODES = Array.from({ length: 40 }, (_, index) => `node-${index}`);
let c, notifier, hook, lines;

function receiver(name) {
  const made = {
    name,
    got: [],
    attempts: 0,
    error: undefined,
    async send(notification) {
      made.attempts++;
      if (made.error) throw made.error;
      made.got.push(notification);
    },
  };
  return made;
}

function startNotifier(receivers = [hook]) {
  const log = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  const { history, cluster, now } = c;
  const baseUrl = 'https://ports.example';
  notifier = new Notifier({ history, clusters: [cluster], receivers, notifyAfterMs: 60_000, baseUrl, now, log });
}

async function restart(receivers?) {
  await c.restart();
  startNotifier(receivers);
}

const pass = (seconds) => c.pass(seconds, () => notifier.step().then(() => notifier.idle()));
const publish = (count, table) => NODES.slice(0, count).forEach((node) => c.publish(node, table));
const events = ({ got } = hook) => got.map(({ event, group, reason }) => `${event} ${reason ?? group.nodeCount}`);

beforeEach(async () => {
  c = await simulatedCluster(NODES);
  [hook, lines] = [receiver('webhook'), []];
  startNotifier();
});
afterEach(() => c.history.close());

describe('what is sent', () => {
  test('a group opens, grows much and ends, with a message and a log line for each', async () => {
    publish(4, TABLES.twice);
    await pass(90);
    expect(events()).toEqual([]);
    await pass(5);
    const [group] = listGroups(c.cluster.state.findings());
    expect(hook.got).toMatchObject([
      { cluster: 'prod', group, url: `https://ports.example/clusters/prod/groups/${group.id}` },
    ]);
    for (const count of [7, 8, 9]) {
      publish(count, TABLES.twice);
      await pass(100);
    }
    publish(9, TABLES.healthy);
    await pass(200);
    expect(events()).toEqual(['opened 4', 'grew 8', 'ended cleared']);
    expect(lines.map(({ msg, group }) => [msg, group])).toEqual(
      ['opened', 'grew', 'ended'].map((event) => [`group ${event}`, group.id]),
    );
  });

  test('it names both sides, the namespace of the one to change, and what the nodes have in common', async () => {
    for (const node of NODES.slice(0, 6)) {
      const detector = pod('node-problem-detector', [], { node, name: `npd-${node}`, namespace: 'monitoring' });
      c.setNode(node, { labels: { image: 'march' } });
      c.setPod(detector);
      c.publish(node, TABLES.taken({ ...DETECTOR, ...inPod(detector) }));
    }
    await pass(95);
    const [{ holder, loser, namespace, common }] = hook.got;
    expect([holder, loser, namespace]).toEqual(['node-problem-detector', 'kube-proxy', 'monitoring']);
    expect(common).toContainEqual(expect.objectContaining({ value: 'march', faulty: 6, healthy: 0 }));
  });

  test('a fault that reaches the fleet within a minute is one message', async () => {
    for (let count = 1; count <= 40; count++) {
      publish(count, TABLES.twice);
      await pass(1);
    }
    await pass(300);
    expect(events()).toEqual(['opened 40']);
  });

  test('of many groups at once the tenth counts the rest, which open anew when it ends', async () => {
    NODES.slice(0, 13).forEach((node, index) => c.publish(node, TABLES.taken(proc(`squatter-${index}`, 77))));
    await pass(200);
    expect(hook.got.map(({ alsoOpened }) => alsoOpened)).toEqual([...Array(9).fill(undefined), 3]);
    c.publish(hook.got[9].nodes[0], TABLES.healthy);
    await pass(100);
    expect(events().slice(10)).toEqual(['ended cleared', 'opened 1', 'opened 1', 'opened 1']);
  });

  test('a silenced group sends nothing, and silencing an open one says so', async () => {
    publish(1, TABLES.twice);
    await pass(40);
    const [{ group }] = c.cluster.state.findings();
    c.silence(group);
    await pass(200);
    expect(events()).toEqual([]);
    c.cluster.setSilences([]);
    await pass(5);
    c.silence(group);
    await pass(1);
    expect(events()).toEqual(['opened 1', 'ended silenced']);
  });

  test('a node that dies with its fault is not called fixed', async () => {
    publish(1, TABLES.twice);
    await pass(95);
    c.stopAgent(NODES[0]);
    c.setNode(NODES[0], { ready: false });
    await pass(150);
    expect(events()).toEqual(['opened 1', 'ended unseen']);
  });

  test('the groups of a cluster that was built anew end', async () => {
    publish(1, TABLES.twice);
    await pass(95);
    c.cluster.identify('another uid');
    await c.cluster.restoring;
    publish(1, TABLES.healthy);
    await pass(5);
    expect(events()).toEqual(['opened 1', 'ended unseen']);
  });

  test('nothing ends while the cluster cannot be seen', async () => {
    publish(1, TABLES.twice);
    await pass(95);
    await c.stop();
    await pass(400);
    expect(events()).toEqual(['opened 1']);
  });
});

describe('delivery', () => {
  test('a restart repeats nothing, and ends what was fixed meanwhile', async () => {
    publish(2, TABLES.twice);
    await pass(95);
    await restart();
    await pass(100);
    expect(events()).toEqual(['opened 2']);
    await c.stop();
    publish(2, TABLES.healthy);
    await restart();
    await pass(65);
    expect(events()).toEqual(['opened 2', 'ended cleared']);
  });

  test('messages wait out an outage and a restart, in order, and hold up no other receiver', async () => {
    const other = receiver('slack');
    hook.error = new DeliveryError('it answered 503', { status: 503 });
    await restart([hook, other]);
    publish(1, TABLES.twice);
    await pass(95);
    publish(1, TABLES.healthy);
    await pass(65);
    await restart([hook, other]);
    await pass(1);
    expect(notifier.receivers()).toMatchObject([
      { waiting: 2, failure: { reason: 'it answered 503' } },
      { waiting: 0 },
    ]);
    expect(hook.attempts).toBeLessThan(12);
    hook.error = undefined;
    await pass(31);
    for (const each of [hook, other]) expect(events(each)).toEqual(['opened 1', 'ended cleared']);
    expect(notifier.receivers()[0]).toEqual({ name: 'webhook', waiting: 0, sent: 2, dropped: 0 });
    expect(lines.filter(({ msg }) => msg.startsWith('receiver')).map(({ msg }) => msg)).toEqual([
      'receiver failing',
      'receiver works again',
    ]);
  });

  test('Retry-After is honoured, also across a restart', async () => {
    hook.error = new DeliveryError('it answered 429', { status: 429, retryAfterMs: 120_000 });
    publish(1, TABLES.twice);
    await pass(95);
    hook.error = undefined;
    await restart();
    await pass(115);
    expect(hook.attempts).toBe(1);
    await pass(5);
    expect(events()).toEqual(['opened 1']);
  });

  test('a refused message is dropped, and sent again after a restart, as it is to a new receiver', async () => {
    hook.error = new DeliveryError('it answered 400', { status: 400 });
    publish(1, TABLES.twice);
    await pass(200);
    expect([hook.attempts, notifier.receivers()[0]]).toMatchObject([1, { waiting: 0, dropped: 1, failure: {} }]);
    hook.error = undefined;
    const added = receiver('slack');
    await restart([hook, added]);
    await pass(10);
    // It is not as old as the group, or it would be dropped after a day.
    expect(Date.parse(added.got[0].at)).toBeGreaterThan(c.now() - 10_000);
    expect([events(), events(added)]).toEqual([['opened 1'], ['opened 1']]);
  });

  test('a receiver that forgets is told again every minute, and of an end for five', async () => {
    const repeated = [];
    hook.repeat = async (all) => void repeated.push(all.map(({ event }) => event).join());
    publish(1, TABLES.twice);
    await pass(200);
    publish(1, TABLES.healthy);
    await pass(600);
    expect(repeated).toEqual([...Array(3).fill('opened'), ...Array(5).fill('ended')]);
  });

  test('the sender goes on while its database is down, and a replica that has lost the lease does not', async () => {
    await pass(1);
    const save = vi.spyOn(c.history.notifications, 'save').mockRejectedValue(new Error('the disk is full'));
    publish(1, TABLES.twice);
    await pass(100);
    save.mockResolvedValue(false);
    publish(1, TABLES.healthy);
    await pass(100);
    expect(events()).toEqual(['opened 1']);
  });

  test('a server that cannot read its database at all sends after a minute', async () => {
    vi.spyOn(c.history.notifications, 'load').mockRejectedValue(new Error('it is unreachable'));
    publish(1, TABLES.twice);
    await pass(100);
    expect(events()).toEqual(['opened 1']);
  });
});
