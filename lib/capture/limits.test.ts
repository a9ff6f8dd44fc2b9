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

test('refuses different bind errors in the file that brings too many, before it reads on', () => {
  const flood = Array.from({ length: 50_001 }, (_, index) => inUse(`:${index + 1}`)).join('\n');
  expect(() => read({ 'flood.log': flood, 'next.txt': ssTable('tcp 0.0.0.0:22 sshd/4') })).toThrow(
    /^flood\.log takes the input over the limit of 50,000 different bind errors/,
  );
}, 120_000);
