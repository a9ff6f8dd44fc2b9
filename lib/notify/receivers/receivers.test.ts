import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { diagnose, live, proc } from '@/lib/diagnosis/node.fixture';
import { TABLES } from '@/lib/fleet/simulated-cluster.fixture';
import { startStandIn } from '@/lib/notify/stand-in.fixture';
import { listGroups } from '@/lib/views/finding-groups';
import { owningNamespace, sidesOf } from '@/lib/views/group-facts';
import { chooseReceivers } from './receivers';

const LINK = 'https://ports.example/clusters/prod/groups/1';
const LEAD = '7 of 7 run squatter v2; 0 of 10 healthy nodes do';
let standIn;
beforeEach(async () => (standIn = await startStandIn()));
afterEach(() => standIn.stop());

function notificationOf(holder = 'squatter', rest = {}) {
  const { listeners, instances } = TABLES.taken(proc(holder, 77));
  const views = Array.from({ length: 7 }, (_, index) => live(listeners, { name: `node-${index}`, instances }));
  const [group] = listGroups(diagnose(views));
  const facts = { group, ...sidesOf(group.example), namespace: 'monitoring', common: [{ text: LEAD }] };
  const at = '2026-03-02T09:30:00.000Z';
  return { id: 'i', event: 'opened', at, cluster: 'prod', key: 'uid/1', url: LINK, nodes: [], ...facts, ...rest };
}

const FLAGS = {
  webhook: (url) => ({ webhook: [url] }),
  slack: (url) => ({ slackWebhook: [url] }),
  pagerduty: (url) => ({ pagerdutyKey: 'routing-key\n', pagerdutyUrl: url }),
  alertmanager: (url) => ({ alertmanager: [url] }),
};
const KINDS = Object.keys(FLAGS);

async function send(kind, notification = notificationOf(), url = `${standIn.url}/secret-path`) {
  await chooseReceivers(FLAGS[kind](url), [])[0].send(notification);
  return standIn.requests.at(-1).body;
}

test.each(KINDS)(
  '%s gets the port, both sides, the nodes, the remedy, the lead, the namespace and the link',
  async (kind) => {
    const notification = notificationOf();
    const sent = JSON.stringify(await send(kind, notification));
    const nodes = 'node-0, node-1, node-2, node-3, node-4 and 2 more';
    for (const part of ['tcp/10256', 'squatter', 'kube-proxy', nodes, LEAD, 'monitoring', LINK])
      expect(sent).toContain(part);
    expect(sent).toContain(JSON.stringify(notification.group.example.remedy).slice(1, -1));
    expect(standIn.requests[0].headers['content-type']).toBe('application/json');
  },
);

test.each(['<!channel>', '@here', '<@U012AB3CD>', '<#C123>', '_@everyone'])(
  'a process named %s calls nobody',
  async (name) => {
    const notification = notificationOf(name);
    const bodies = [(await send('webhook', notification)).text];
    for (const kind of KINDS.slice(1)) bodies.push(await send(kind, notification));
    expect(JSON.stringify(bodies)).not.toMatch(/<[!@#]|@[a-z]/i);
  },
);

test('a process cannot choose the namespace that is paged', () => {
  const { listeners, instances } = TABLES.taken(proc('payments/x', 77));
  const view = live(listeners, { instances });
  expect(owningNamespace(diagnose(view)[0], view)).toBeUndefined();
});

test('a webhook gets the group as the API gives it, and the password of its URL as a header', async () => {
  const notification = notificationOf();
  const body = await send('webhook', notification, standIn.url.replace('//', '//me:p%40ss@'));
  expect(body).toMatchObject({ event: 'opened', cluster: 'prod', url: LINK });
  expect(body.group).toEqual(notification.group);
  expect(standIn.requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
});

test.each([
  ['a long name', notificationOf('&'.repeat(5000))],
  ['an end', notificationOf('<http://x|y>', { event: 'ended', reason: 'cleared' })],
])("Slack's limits and escaping hold for %s", async (_, notification) => {
  const { text, blocks } = await send('slack', notification);
  expect(text).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)/);
  for (const block of blocks) {
    expect(block.text.text).toMatch(/^.{1,3000}$/s);
    expect(block.text.type === 'plain_text' || block.text.verbatim).toBe(true);
  }
});

test('PagerDuty gets one alert for a group, and a test is resolved at once', async () => {
  await send('pagerduty', notificationOf('x'.repeat(2000)));
  await send('pagerduty', notificationOf('x', { event: 'grew' }));
  await send('pagerduty', notificationOf('x', { event: 'ended', reason: 'cleared' }));
  await send('pagerduty', notificationOf('x', { test: true }));
  const sent = standIn.accepted('/');
  expect(sent.map(({ event_action }) => event_action)).toEqual(['trigger', 'trigger', 'resolve', 'trigger', 'resolve']);
  for (const each of sent) expect(each).toMatchObject({ routing_key: 'routing-key', dedup_key: 'portlight/uid/1' });
  expect(sent[0].payload).toMatchObject({ source: 'prod', severity: 'critical', group: 'monitoring' });
  expect(sent[0].payload.summary).toHaveLength(1024);
});

test.each(['', '/', '/api/v2/alerts'])("Alertmanager's address may end in %j", async (end) => {
  await send('alertmanager', notificationOf(), `${standIn.url}/prefix${end}`);
  expect(standIn.requests[0].path).toBe('/prefix/api/v2/alerts');
});

test.each(KINDS.slice(1))('%s gets no link where the server does not know its address', async (kind) => {
  expect(JSON.stringify(await send(kind, notificationOf('x', { url: '/clusters/prod' })))).not.toContain('/clusters');
});

describe('a failure', () => {
  const failure = (answer) => {
    standIn.answer = answer;
    return send('slack').catch((error) => error);
  };

  test('gives the wait of Retry-After, in seconds or as a date', async () => {
    const wait = async (value) =>
      (await failure({ status: 429, headers: { 'retry-after': value } })).advice.retryAfterMs;
    expect([await wait('7'), await wait('999999'), await wait('soon')]).toEqual([7000, 3_600_000, undefined]);
    expect(await wait(new Date(Date.now() + 600_000).toUTCString())).toBeGreaterThan(500_000);
  });

  test("names Slack's cause, quotes no other body, and follows no redirect", async () => {
    expect((await failure({ status: 410, body: 'channel_is_archived' })).message).toBe(
      'it answered 410 Gone (channel_is_archived)',
    );
    expect((await failure({ status: 404, body: 'Cannot POST /secret-path' })).message).toBe(
      'it answered 404 Not Found',
    );
    expect((await failure({ status: 302, headers: { location: '/login' } })).message).toBe('it answered 302 Found');
    expect(standIn.requests).toHaveLength(3);
  });

  test('to connect names the cause and not the address', async () => {
    const gone = await startStandIn();
    await gone.stop();
    await expect(send('webhook', notificationOf(), gone.url)).rejects.toThrow(
      /^the connection failed \(ECONNREFUSED\)$/,
    );
  });

  test.each([
    { slackWebhook: ['hooks.example/secret'] },
    { webhook: ['"http://127.0.0.1/secret"'] },
    { webhook: ['http://me:secret%@127.0.0.1/'] },
    { pagerdutyKey: 'Token token=secret' },
  ])('in the flags %j does not quote them', (flags) => {
    expect(() => chooseReceivers(flags, [])).toThrow(/^(?!.*secret).*--\w/);
  });
});
