import { expect, test } from 'vitest';
import { inUse, read, ssTable } from './captures.fixture';
import { Limits } from './limits';

test('refuses a file of tiny lines before it reads any', () => {
  expect(() => read({ 'tiny.txt': 'a\n'.repeat(4_000_001) })).toThrow(
    'tiny.txt takes the input over the limit of 4,000,000 lines.',
  );
});

test('counts across files, and names the one that goes over', () => {
  const limits = new Limits();
  limits.count('a.txt', 'listeners', 500_000);
  expect(() => limits.count('b.txt', 'listeners')).toThrow(
    'b.txt takes the input over the limit of 500,000 listeners.',
  );
});

test('repeats of one bind error count once', () => {
  const { facts } = read(ssTable('tcp 0.0.0.0:22 sshd/4') + `${inUse(':80')}\n`.repeat(50_001));
  expect(facts.nodes[0].bindErrors).toMatchObject([{ port: 80, count: 50_001 }]);
}, 120_000);

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const address = (index) => `10.0.${index >> 8}.${index & 255}`;
const listeners = (count) => ssTable(...times(count, (index) => `tcp ${address(index)}:8080 app/${index + 2}`));
const list = (items) => JSON.stringify({ kind: 'List', items });
const pods = (count) =>
  list(
    times(count, (index) => ({
      kind: 'Pod',
      metadata: { name: `web-${index}` },
      spec: { nodeName: 'n1', hostNetwork: true, containers: [{ name: 'main', ports: [{ containerPort: 8080 }] }] },
    })),
  );
const services = (count) =>
  list(
    times(count, (index) => ({
      kind: 'Service',
      metadata: { name: `web-${index}` },
      spec: { externalIPs: [address(index)], ports: [{ port: 8080 }] },
    })),
  );

test('refuses different bind errors in the file that brings too many, before it reads on', () => {
  const flood = times(50_001, (index) => inUse(`:${index + 1}`)).join('\n');
  expect(() => read({ 'flood.log': flood, 'next.txt': listeners(1) })).toThrow(
    /^flood\.log takes the input over the limit of 50,000 different bind errors/,
  );
}, 120_000);

test.each([
  ['1,000 pods with host ports on one node', () => pods(1001)],
  ['250,000 pairs of a process and a pod or bind error', () => listeners(501) + pods(500)],
  ['20,000,000 pairs of a listener and a Service', () => listeners(4001) + services(5000)],
])('refuses over %s', (limit, input) => expect(() => read(input())).toThrow(limit), 120_000);

test('reads a port that is crowded within the limit', () => {
  expect(read(listeners(500) + pods(500)).facts.nodes[0].pods).toHaveLength(500);
});
