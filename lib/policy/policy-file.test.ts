import { expect, it } from 'vitest';
import { policyOf, rulesText, TODAY } from './policy.fixture';

const EXAMPLE = `# Reviewed in Git
rules:
  - owner: kubelet
    ports: [10250, 8472/udp, 30000-32767, ephemeral]
    exposure: private
    nodes: pool=edge,!spot
    reason: The API server calls it
    expires: 2027-03-01
  - ports: 22
`;
const tcp = (from, to = from) => ({ protocol: 'tcp', from, to });
const udp = (from) => ({ protocol: 'udp', from, to: from });

it('reads every field, and needs only ports', () => {
  expect(policyOf(EXAMPLE).file).toEqual({
    strict: false,
    rules: [
      {
        line: 3,
        owner: 'kubelet',
        ports: [tcp(10250), udp(8472), tcp(30000, 32767), { ephemeral: true }],
        exposure: 'private',
        nodes: 'pool=edge,!spot',
        reason: 'The API server calls it',
        expires: '2027-03-01',
      },
      { line: 9, ports: [tcp(22)], exposure: 'any' },
    ],
  });
});

it.each([
  ['[udp/53, 53/UDP, {port: 53, protocol: udp}]', [udp(53), udp(53), udp(53)]],
  ['80, 443', [tcp(80), tcp(443)]],
  ['["8000 – 8010", ephemeral/udp]', [tcp(8000, 8010), { ephemeral: true, protocol: 'udp' }]],
])('reads the ports %s', (ports, expected) => {
  expect(policyOf(`rules:\n- ports: ${ports}`).file.rules[0].ports).toEqual(expected);
});

it('reads a file as Windows or a chat saves it', () => {
  const saved = `\ufeffOur ports\n${EXAMPLE.split('\n').slice(1).join('\n')}\`\`\``.replaceAll('\n', '\r\n');
  expect(policyOf(saved).file).toEqual(policyOf(EXAMPLE).file);
});

it.each([
  ['rules:\n- ports: [22]\n  onwer: sshd', 'policy.yaml:3:3: unknown key "onwer"'],
  ['rules:\n- owner: sshd', 'policy.yaml:2:3: ports:'],
  ['rules:\n- ports: []', 'policy.yaml:2:10: ports: a rule needs at least one'],
  ['rules:\n- ports: [22, 70000]', 'policy.yaml:2:15: ports: 70000 is not a port'],
  ['rules:\n- ports: [90-80]', '"90-80" is not a port'],
  ['rules:\n- ports: [ssh]', '"ssh" is not a port'],
  ['rules:\n- ports: [22]\n  exposure: public', 'policy.yaml:3:13: exposure: expected loopback, private or any'],
  ['rules:\n- ports: [22]\n  nodes: !spot', 'policy.yaml:3:10: put a value that begins with ! in quotes'],
  ['rules:\n- ports: [22]\n  nodes:', 'policy.yaml:3:9: nodes: expected a label selector'],
  ['rules:\n- ports: [22]\n  nodes: a b', 'policy.yaml:3:10: nodes: "a b" is not a label requirement'],
  ['rules:\n- ports: [22]\n  owner:', 'policy.yaml:3:9: owner: expected one'],
  ['rules:\n- ports: [22]\n  expires: 01/03/2027', 'policy.yaml:3:12: expires: expected a date'],
  ['rules:\n- ports: [22]\n  expires: 2027-02-30', 'expires: expected a date'],
  ['rules:\n- ports: [22\n- ports: [23]', 'policy.yaml:3:'],
  ['Loopback: strict\nrules: []', 'policy.yaml:1:1: unknown key "Loopback"'],
  ['# nothing yet', 'expected "rules:"'],
  ['\n', 'policy.yaml is empty'],
])('refuses %j', (text, message) => {
  expect(() => policyOf(text)).toThrow(message);
});

it('keeps a rule to the end of its last day in UTC, and stays the same object until then', () => {
  const policy = policyOf(rulesText('ports: 22, expires: 2027-01-15'));
  const [rule] = policy.file.rules;
  expect(policy.at(Date.parse('2027-01-15T23:59:59Z'))).toBe(policy);
  expect(policy.hasExpired(rule)).toBe(false);
  const later = policy.at(Date.parse('2027-01-16T00:00:00Z'));
  expect(later.hasExpired(rule)).toBe(true);
  expect(policy.at(TODAY * 2)).toBe(later);
});
