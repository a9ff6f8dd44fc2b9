import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statLine } from '@/lib/agent/proc-tree.fixture';
import { parseStat } from './stat';

test('a name may hold anything, even what looks like the rest of the line', () => {
  const names = fc.string({ unit: fc.constantFrom('(', ')', ' ', '\n', 'Z', '1', 'é'), maxLength: 15 });
  fc.assert(
    fc.property(names, (name) => {
      expect(parseStat(statLine(42, { name, ppid: 7, startTicks: 900 }))).toEqual({
        pid: 42,
        name,
        ppid: 7,
        startTicks: 900,
        running: true,
        stopped: false,
      });
    }),
    { seed: 1 },
  );
});

test('zombies and kernel threads are not running', () => {
  expect(parseStat(statLine(9, { name: 'kube-proxy', state: 'Z' })).running).toBe(false);
  expect(parseStat(statLine(9, { name: 'kworker/0:1', flags: 0x04208060 })).running).toBe(false);
});

test.each(['', '42 (cut', '42 (short) S 1 2'])('%j is no process', (text) => expect(parseStat(text)).toBeUndefined());
