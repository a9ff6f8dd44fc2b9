import { expect, test } from 'vitest';
import { holdersOf } from './holders';

const on = (address, owners, more) => ({ protocol: 'tcp', port: 80, address, owners, ...more });

test('a server and its workers on two addresses are one holder, led by the oldest', () => {
  const owners = [
    { name: 'nginx', pid: 7, startedAt: '2026-03-02T10:00:00Z' },
    { name: 'nginx', pid: 900, startedAt: '2026-03-01T10:00:00Z' },
  ];
  expect(holdersOf([on('0.0.0.0', owners), on('::', owners)])).toMatchObject([
    { owner: { pid: 900 }, pids: [900, 7], addresses: ['0.0.0.0', '::'] },
  ]);
});

test('an orphan is told from the live instance by its container', () => {
  const proxy = (pid, containerId) => on('::', [{ name: 'kube-proxy', pid, containerId }]);
  expect(holdersOf([proxy(1, 'old'), proxy(2, 'new')]).map(({ pids }) => pids)).toEqual([[1], [2]]);
});

test('the kernel differs from an owner that could not be read', () => {
  expect(holdersOf([on('0.0.0.0', [], { kernel: true }), on('::', [])]).map(({ kernel }) => kernel)).toEqual([
    true,
    undefined,
  ]);
});
