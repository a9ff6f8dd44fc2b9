import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forwardingSchema } from '@/lib/model/forwarding';
import { forwardingRules, MAX_RULES } from './forwarding-rules';
import { parseIptables } from './iptables';
import { parseNftJson } from './nft-json';

// Printed by iptables 1.8.9 and nft 1.0.6. The real portmap plugin made its rules; the others imitate their makers'.
const fixture = (name) => readFileSync(`${import.meta.dirname}/fixtures/${name}`, 'utf8');
const iptables = (text, options) =>
  forwardingRules(parseIptables(text.split('\n'), { backend: 'iptables', family: 'ipv4' }), options);
const brief = ({ rules }) =>
  rules.map(
    (rule) =>
      `${rule.madeBy} ${rule.protocol}/${rule.address ?? ''}:${rule.port}${rule.lastPort ? `-${rule.lastPort}` : ''} > ${rule.toAddress ?? ''}:${rule.toPort ?? ''}`,
  );

describe('iptables', () => {
  test("gives reachable rules in the order that packets meet them, and none of kube-proxy's", () => {
    const found = iptables(fixture('iptables-save.txt'));
    expect(brief(found)).toEqual([
      'portmap tcp/:8080 > 10.244.0.5:80',
      'portmap tcp/:8080 > 10.244.0.6:80',
      'portmap udp/10.0.0.5:5353 > 10.244.0.6:53',
      'docker tcp/:9100 > 172.17.0.2:9100',
      'other tcp/:80 > :8000',
      'other tcp/:6000-6010 > :8000',
    ]);
    const [stale, , , docker, script] = found.rules;
    expect(stale).toMatchObject({ backend: 'iptables-nft', order: 0, containerId: 'a'.repeat(64), loopback: true });
    expect(docker).toMatchObject({ hooks: ['prerouting', 'output'], loopback: undefined, conditions: undefined });
    expect(script).toMatchObject({ interface: 'eth0', hooks: ['prerouting'] });
    expect(script.args).toContain(`it's "ours"`);
    expect(found.partial).toBeUndefined();
  });

  test('reads the same with Windows line ends, indents and counters', () => {
    const text = fixture('iptables-save.txt');
    const changed = text.replace(/^-A/gm, '[1:60] -A').replace(/^/gm, '    ').replaceAll('\n', '\r\n');
    expect(iptables(changed)).toEqual(iptables(text));
  });

  test.each([
    ['-p tcp --dport 80 -j DNAT --to-destination [fd00::6]:81', { family: 'ipv6', toAddress: 'fd00::6', toPort: 81 }],
    ['-p tcp --dport 80 -j DNAT --to-destination fd00::6', { toAddress: 'fd00::6', toPort: undefined }],
    ['-p udp --dport 80 -j DNAT --to-destination 10.0.0.1-10.0.0.9:81-90', { toAddress: '10.0.0.1', toPort: 81 }],
    [
      '-s 10.0.0.0/8 -p tcp --dport 80 -m owner ! --uid-owner 7 -j REDIRECT',
      { conditions: ['-s 10.0.0.0/8', '! --uid-owner 7'] },
    ],
    ['-d 10.1.0.0/16 -p tcp --dport 80 -m comment --comment -j -j REDIRECT', { address: '10.1.0.0/16' }],
  ])('%s', (rule, expected) => {
    expect(iptables(`-A PREROUTING ${rule}`).rules).toMatchObject([expected]);
  });

  test('an earlier RETURN hides a rule, or makes it conditional', () => {
    const after = (stop) => iptables(`-A PREROUTING ${stop} -j RETURN\n-A PREROUTING -p tcp --dport 1:99 -j REDIRECT`);
    expect(after('').rules).toEqual([]);
    expect(after('-p tcp --dport 22').rules[0].conditions).toEqual(['not exempted earlier in PREROUTING']);
    expect(after('-p udp --dport 22').rules[0].conditions).toBeUndefined();
  });

  test('a chain that nothing leads to counts only in an excerpt, and other tables never', () => {
    const text = '-A CNI-DN-1 -p tcp --dport 80 -j DNAT --to-destination 10.0.0.1:80';
    expect(iptables(text).rules).toEqual([]);
    expect(iptables(text, { excerpt: true })).toMatchObject({ rules: [{ hooks: undefined }], partial: true });
    expect(iptables(`*filter\n${text}`, { excerpt: true }).rules).toEqual([]);
  });

  test('is partial where a chain is missing, chains loop or multiply, or there are too many rules', () => {
    const doubling = Array.from({ length: 15 }, (_, at) => `-A C${at} -j C${at + 1}\n`.repeat(9)).join('');
    const many = Array.from({ length: 600 }, (_, at) => `-A C0 -p tcp --dport ${at} -j REDIRECT\n`).join('');
    for (const rest of ['', '-A C0 -j C0', `${doubling}-N C15`, many]) {
      const { rules, partial } = iptables(`-A PREROUTING -j C0\n${rest}`);
      expect([partial, rules.length]).toEqual([true, rest === many ? MAX_RULES : 0]);
    }
  });

  test('a listing that is cut anywhere still gives valid rules', () => {
    const text = fixture('iptables-save.txt');
    const isValid = (end) => forwardingSchema.safeParse(iptables(text.slice(0, end))).success;
    fc.assert(fc.property(fc.nat(text.length), isValid), { seed: 1 });
  });
});

describe('nftables', () => {
  test("gives reachable rules with their handles, and none of kube-proxy's", () => {
    const found = forwardingRules(parseNftJson(fixture('nft-ruleset.json')));
    expect(brief(found)).toEqual([
      'portmap tcp/:8080 > 10.244.0.5:80',
      'portmap tcp/:8080 > 10.244.0.6:80',
      'portmap udp/10.0.0.5:5353 > 10.244.0.6:53',
      'portmap tcp/:8080 > fd00::6:80',
      'firewalld tcp/:443 > :8443',
      'firewalld udp/:7000-7010 > 192.168.1.7:',
      ...['tcp/:53', 'tcp/:853', 'udp/:53', 'udp/:853'].map((port) => `firewalld ${port} > 10.1.1.1:5300`),
    ]);
    expect(found.rules[0]).toMatchObject({ table: 'ip cni_hostport', containerId: 'a'.repeat(64), handle: 11 });
    expect(found.rules[4]).toMatchObject({ family: 'ipv4', interface: undefined });
    expect(found.rules[6]).toMatchObject({ interface: 'eth1', conditions: ['ip saddr 10.0.0.0/8'] });
    expect(found.partial).toBeUndefined();
  });

  const dport = { payload: { protocol: 'tcp', field: 'dport' } };
  test.each([
    ['a named set', [{ match: { op: '==', left: dport, right: '@ports' } }, { dnat: { addr: '10.0.0.1' } }]],
    ['a map', [{ dnat: { addr: { map: { key: dport, data: '@targets' } } } }]],
    ["iptables-nft's target", [{ xt: { type: 'target', name: 'DNAT' } }]],
  ])('is partial where a forward hides in %s', (_, expr) => {
    const chain = { family: 'ip', table: 't', name: 'c', type: 'nat', hook: 'prerouting' };
    const text = JSON.stringify({ nftables: [{ chain }, { rule: { family: 'ip', table: 't', chain: 'c', expr } }] });
    expect(forwardingRules(parseNftJson(text))).toEqual({ rules: [], partial: true });
  });
});
