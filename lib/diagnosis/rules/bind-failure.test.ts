import { expect, it } from 'vitest';
import {
  bindError,
  diagnose,
  FILTERED,
  HEALTHY,
  kindsOf,
  KUBELET_SOCKETS,
  live,
  pasted,
  peers,
  proc,
  PROXY,
  PROXY_EVENT,
  PROXY_METRICS,
  service,
  socket,
  tcp,
} from '@/lib/diagnosis/node.fixture';

const errors = [PROXY_EVENT];

it('comes from an event alone', () => {
  const findings = diagnose(live([], { sight: 'no-agent', complete: FILTERED, errors }));
  expect(findings).toMatchObject([
    { kind: 'bind-failure', cause: 'address-in-use', ports: tcp(10256), title: 'kube-proxy cannot bind port 10256' },
  ]);
});

it('names the holder, and asserts no duplicate, when a capture shows only the failing program', () => {
  const findings = diagnose(pasted(HEALTHY, { errors: [PROXY_EVENT, bindError('127.0.0.1:10249')] }));
  expect(findings).toMatchObject([
    { kind: 'bind-failure', ports: tcp(10249, 10256), summary: expect.stringContaining('pid 500') },
  ]);
});

it.each([
  ['the failing program holds the port', HEALTHY],
  ['the failing program is gone and the port is free', KUBELET_SOCKETS],
  ['a replacement has taken over', [socket(10256, proc('cilium-agent', 60))]],
])('ends when an agent shows that %s', (_, sockets) => {
  expect(diagnose(live(sockets, { errors }))).toEqual([]);
});

it.each([
  ['the holder is unknown', live([socket(10256)], { errors })],
  ['the failing program runs and still lacks the port', live([PROXY_METRICS], { errors })],
  ['the listing is cut', live([], { errors, omitted: { listeners: 5 } })],
  ['a second copy could not be seen', live(HEALTHY, { errors, unread: [{ part: 'processes', reason: 'denied' }] })],
])('stays while %s', (_, view) => {
  expect(kindsOf(view)).toEqual(['bind-failure']);
});

it('ends for a health-check port whose Service is gone', () => {
  expect(diagnose(live(HEALTHY, { errors: [bindError(31555, { service: 'shop/front' })] }))).toEqual([]);
});

it('is not taken for a dual-stack repeat for a single-stack Service', () => {
  const view = pasted([...HEALTHY, socket(31555, PROXY)], { errors: [bindError(31555, { service: 'shop/front' })] });
  expect(kindsOf(view, { services: [service(31555, { via: 'health-check' })] })).toEqual(['bind-failure']);
});

it('points at localhost for an unavailable ::1, and stands for the kubelet that it stopped', () => {
  const view = pasted([], { errors: [bindError('[::1]:0', { cause: 'address-unavailable', program: 'kubelet' })] });
  expect(diagnose([view, ...peers(2, HEALTHY)])).toMatchObject([
    { cause: 'address-unavailable', ports: [], remedy: expect.stringContaining('localhost') },
  ]);
});

it('is no conflict when permission is denied, whoever holds the port', () => {
  const view = pasted([socket(443, proc('haproxy', 9))], {
    errors: [bindError(443, { cause: 'permission-denied', program: 'nginx' })],
  });
  expect(diagnose(view)).toMatchObject([{ kind: 'bind-failure', remedy: expect.stringContaining('NET_BIND_SERVICE') }]);
});

it('keeps causes, and unnamed programs, apart', () => {
  const nginx = { program: 'nginx' };
  const errors = [
    bindError(80, nginx),
    bindError(443, { ...nginx, cause: 'permission-denied' }),
    bindError(7000),
    bindError(7001),
  ];
  expect(new Set(diagnose(pasted([], { errors })).map(({ id }) => id)).size).toBe(4);
});

it('keeps a guessed program out of the title', () => {
  expect(diagnose(pasted(HEALTHY, { errors: [bindError(10250)] }))).toMatchObject([
    { title: 'A program cannot bind port 10250', summary: expect.stringContaining('or another program') },
  ]);
});

it("weighs a bounded number of a port's errors", () => {
  const errors = Array.from({ length: 60 }, (_, index) => bindError(8400, { program: `job${index}` }));
  expect(diagnose(pasted(HEALTHY, { errors }))).toHaveLength(50);
});
