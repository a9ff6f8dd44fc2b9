import { expect, test } from 'vitest';
import { Catalog } from '@/lib/catalog/catalog';
import { runningComponents } from '@/lib/agent/collectors/instances';
import { probeTargets } from './probe-targets';

const catalog = new Catalog();
const socket = (address, port, protocol = 'tcp') => ({ protocol, address, port, owners: [] });
function targets(listeners, ...names) {
  const running = runningComponents(
    names.map((name) => ({ name, pid: 2 })),
    catalog,
  );
  const node = { listeners, running, addresses: ['10.0.0.5', '169.254.20.10'] };
  return probeTargets(node, catalog).map(({ addresses, port, path }) => `${addresses} ${port}${path}`);
}

test("whatever holds a core component's port is probed, at the node's own addresses only", () => {
  expect(targets([socket('::', 10256)])).toEqual(['127.0.0.1,::1 10256/healthz', '127.0.0.1,::1 10256/livez']);
  expect(targets([socket('10.0.0.5', 10248), socket('10.0.0.99', 10248)])).toEqual(['10.0.0.5 10248/healthz']);
});

test('each socket of an IPv4 and IPv6 pair is probed at its own address', () => {
  expect(targets([socket('::', 10248), socket('0.0.0.0', 10248)]).sort()).toEqual([
    '127.0.0.1 10248/healthz',
    '::1 10248/healthz',
  ]);
});

test('a port without a TCP listener is not probed', () => {
  expect(targets([socket('0.0.0.0', 10256, 'udp')], 'kube-proxy')).toEqual([]);
});

const heldBy = (name, address, port) => ({ ...socket(address, port), owners: [{ name, pid: 3 }] });

test("node-problem-detector is probed on kube-proxy's port", () => {
  expect(targets([heldBy('node-problem-de', '127.0.0.1', 10256)])).toContain('127.0.0.1 10256/healthz');
});

test.each([
  [20244, 'kube-router'],
  [20256, 'node-problem-detector'],
  [10254, 'nginx-ingress-controller'],
  [8080, 'node-cache'],
])('port %i is probed only when %s holds it, even while that runs', (port, name) => {
  expect(targets([heldBy('efs-proxy', '127.0.0.1', port)], name)).toEqual([]);
  expect(targets([socket('127.0.0.1', port)], name)).toEqual([]);
  expect(targets([heldBy(name, '127.0.0.1', port)], name)).toHaveLength(1);
});

test("the API server's port is probed only where one runs", () => {
  expect(targets([heldBy('haproxy', '::', 6443)])).toEqual([]);
  expect(targets([socket('0.0.0.0', 6443)], 'k3s-server')).toEqual(['127.0.0.1 6443/livez']);
});
