import { expect, test } from 'vitest';
import { capSize, MAX_BYTES } from './size-cap';
import { SteadyTable } from './steady-table';

const master = { pid: 10, ppid: 1, name: 'nginx' };
const worker = (pid) => ({ pid, ppid: 10, name: 'nginx' });
const socket = (port, owners) => ({ protocol: 'tcp', address: '::', port, owners });
const table = (...owners) => ({ listeners: [socket(80, owners)], instances: owners });

test('workers that keep changing are no news, but a pool that has settled is', () => {
  const steady = new SteadyTable();
  const first = steady.offer(table(master, worker(11)));
  for (let pid = 12; pid < 40; pid++) expect(steady.offer(table(master, worker(pid)))).toBe(first);
  const offers = Array.from({ length: 6 }, () => steady.offer(table(master, worker(40))));
  expect(offers.map((offer) => offer === first)).toEqual([true, true, true, true, true, false]);
  expect(steady.offer(table(master, worker(40)))).toBe(offers[5]);
});

test('an independent owner is news at once, as is a service that init activates', () => {
  const steady = new SteadyTable();
  const init = { pid: 1, ppid: 0, name: 'systemd' };
  for (const spec of [table(init), table(init, master), table(init, master, { ...master, pid: 50 })]) {
    expect(steady.offer(spec)).toBe(spec);
  }
});

test('the size cap cuts workers before independent owners, and counts them', () => {
  const owners = [master, ...Array.from({ length: 400 }, (_, index) => worker(11 + index)), { ...master, pid: 9000 }];
  const spec = capSize({ listeners: Array.from({ length: 60 }, (_, port) => socket(port, owners)), instances: owners });
  expect(spec.omitted).toEqual({ owners: 60 * (402 - 64), instances: 402 - 64 });
  expect(spec.listeners[59].owners.at(-1).pid).toBe(9000);
});

test('the size cap then cuts listeners from the end', () => {
  const owner = { ...master, exe: '/é'.repeat(1000) };
  const spec = capSize({
    listeners: Array.from({ length: 1000 }, (_, port) => socket(port, [owner])),
    omitted: { listeners: 7 },
  });
  expect(Buffer.byteLength(JSON.stringify(spec))).toBeLessThanOrEqual(MAX_BYTES);
  expect(spec.listeners[0].port).toBe(0);
  expect(spec.listeners.length + spec.omitted.listeners).toBe(1007);
});
