import { expect, test } from 'vitest';
import { parseBindError } from './bind-error';
import { LEFT_OUT, nodeEventMessage, schedulerMessage } from './event-message';

const IN_USE = 'listen tcp 0.0.0.0:10256: bind: address already in use';

test.each([
  `Failed to start node healthz on 0.0.0.0:10256: ${IN_USE}`,
  `can't open port "nodePort for shop/web:http" (:31000/tcp4), skipping it: listen tcp4 :31000: bind: address already in use`,
  `node a failed to start healthcheck "shop/web" on port 31000: listen tcp :31000: bind: address already in use`,
  'failed to create pod sandbox for pod web_shop: cannot open hostport 53: listen udp :53: bind: address already in use',
  '[ERROR Port-10250]: Port 10250 is in use',
  'Bind for 0.0.0.0:8080 failed: port is already allocated',
  'listen tcp [::1]:0: bind: cannot assign requested address',
  'nginx: [emerg] bind() to 0.0.0.0:80 failed (13: Permission denied)',
])('the kept phrase gives the same bind error as %s', (text) => {
  const whole = `${text} (run with --dsn=postgres://mon:hunter2@db)`;
  const kept = nodeEventMessage(whole);
  const factsOf = ({ message, programFrom, ...facts }) => facts;
  expect(factsOf(parseBindError(kept))).toEqual(factsOf(parseBindError(whole)));
  expect(kept).not.toContain('hunter2');
  expect(nodeEventMessage(kept)).toBe(kept);
});

test.each([
  ['Starting kubelet.', 'Starting kubelet'],
  ['Node a status is now: NodeNotReady', 'status is now: NodeNotReady'],
  ['', ''],
  ['proxyconnect http://me:hunter2@proxy failed', LEFT_OUT],
  ['dial tcp 10.0.0.1:443: connect: cannot assign requested address', LEFT_OUT],
])('of "%s", "%s" is kept', (whole, kept) => expect(nodeEventMessage(whole)).toBe(kept));

test("of the scheduler's message, what it says of ports is kept", () => {
  const ports = "0/3 nodes are available: 2 node(s) didn't have free ports for the requested pod ports";
  expect(schedulerMessage(`${ports}.`)).toBe(`${ports}.`);
  expect(schedulerMessage(ports.replace(': ', ': 1 extender https://me:hunter2@x failed, '))).toBe(`${ports} …`);
  expect(schedulerMessage(`${ports} …`)).toBe(`${ports} …`);
  expect(schedulerMessage('0/3 nodes are available: 3 Insufficient cpu.')).toBe(LEFT_OUT);
});
