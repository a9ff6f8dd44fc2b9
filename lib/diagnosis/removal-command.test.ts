import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { removalCommand } from './removal-command';

test('a shell passes on every argument of an iptables rule as it is', () => {
  const args = ['!', '-i', 'br+', '--comment', `it's "$(id)"; *`];
  const command = removalCommand({ backend: 'iptables-nft', family: 'ipv6', table: 'nat', chain: 'A', args });
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${command}`], { encoding: 'utf8' });
  expect(words.trimEnd().split('\n')).toEqual(['ip6tables-nft', '-t', 'nat', '-D', 'A', ...args]);
});

test('an nftables rule needs its handle and plain names', () => {
  const rule = { backend: 'nftables', table: 'ip cni_hostport', chain: 'hostports', handle: 12 };
  expect(removalCommand(rule)).toBe('nft delete rule ip cni_hostport hostports handle 12');
  expect(removalCommand({ ...rule, handle: undefined })).toBeUndefined();
  expect(removalCommand({ ...rule, chain: 'a; list tables' })).toBeUndefined();
});
