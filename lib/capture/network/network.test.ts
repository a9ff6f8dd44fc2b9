import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BASE, catalog, inUse, read, SS_HEADER, ssTable, viewOf } from '@/lib/capture/captures.fixture';
import { diagnoseCluster } from '@/lib/diagnosis/diagnose';

// One set of rules as iptables 1.8.9 and nft 1.0.6 print it. On tcp/8080, a rule for 10.244.0.5 is ahead of one for .6.
const printed = (name) => readFileSync(new URL(`../../linux/fixtures/${name}`, import.meta.url), 'utf8');
const findings = (input) => diagnoseCluster('t', read(input).facts, { catalog });
const outline = (input) => findings(input).map(({ kind, severity, ports }) => `${kind} ${severity} ${ports[0].port}`);
const rulesOf = (text) =>
  viewOf(text).forwarding.rules.map(({ madeBy, protocol, port, lastPort, address, toAddress, toPort }) => ({
    madeBy,
    protocol,
    port,
    lastPort,
    address,
    toAddress,
    toPort,
  }));

const podOn = (ip, hostPort = 8080) =>
  JSON.stringify({
    kind: 'Pod',
    metadata: { name: 'web', namespace: 'shop' },
    spec: { nodeName: 'n1', containers: [{ name: 'web', ports: [{ containerPort: 80, hostPort }] }] },
    status: { phase: 'Running', podIP: ip },
  });

describe.each([
  [
    'iptables-save.txt',
    'iptables-nft -t nat -D CNI-DN-ac1948d580a45fc72054f -p tcp -m tcp --dport 8080 -j DNAT --to-destination 10.244.0.5:80',
  ],
  ...['iptables-rules.txt', 'iptables-list.txt', 'iptables-list-verbose.txt'].map((file) => [
    file,
    'iptables -t nat -D CNI-DN-ac1948d580a45fc72054f -p tcp -m tcp --dport 8080 -j DNAT --to-destination 10.244.0.5:80',
  ]),
  ['nft-ruleset.json', 'nft delete rule ip cni_hostport hostports handle 11'],
  ['nft-ruleset.txt', 'nft delete rule ip cni_hostport hostports handle 7'],
  ['nft-of-iptables.txt', 'grep -F -m 1 " to 10.244.0.5:80 "'],
])('%s', (file, fix) => {
  const text = printed(file);

  test('is understood whole, and gives the same rules as the listing that the agent reads', () => {
    expect(read(text).report.notUnderstood).toEqual([]);
    expect(rulesOf(text)).toEqual(
      rulesOf(printed(file.startsWith('nft-ruleset') ? 'nft-ruleset.json' : 'iptables-save.txt')),
    );
    expect(rulesOf(text.replace(/^[ \t]+/gm, '').replaceAll('\n', '\r\n'))).toEqual(rulesOf(text));
  });

  test('shows the stale rule, and how to delete it', () => {
    const found = findings({ 'n1.txt': text, 'pods.json': podOn('10.244.0.6') });
    expect(found).toMatchObject([{ kind: 'stale-forward', severity: 'critical', fix: expect.stringContaining(fix) }]);
    expect(found[0].summary).toMatch(/10\.244\.0\.5:80.*pod shop\/web/);
  });

  test('shows a hostPort without a rule, unless it is filtered or cut', () => {
    const withPod = (paste) => outline({ 'n1.txt': paste, 'pods.json': podOn('10.244.0.7', 7777) });
    expect(withPod(text)).toContain('missing-forward warning 7777');
    expect(withPod(`root@n1:~# nft list ruleset | grep -v x\n${text}`)).not.toContain('missing-forward warning 7777');
    expect(withPod(`${text}\n...\n`)).not.toContain('missing-forward warning 7777');
  });
});

describe('with the table of pods', () => {
  const table = (command, ...ips) =>
    [`$ ${command}`, ...ips.map((ip, index) => `shop web-${index} 1/1 Running 0 2d ${ip} n1 <none> <none>`)].join('\n');
  const paste = (...input) => ({ 'n1.txt': printed('iptables-save.txt'), 'pods.txt': table(...input) });

  test('the pod behind a rule is named', () => {
    expect(findings(paste('kubectl get pods -A -o wide', '10.244.0.6'))).toMatchObject([
      { kind: 'stale-forward', summary: expect.stringContaining('pod shop/web-0 (10.244.0.6)') },
    ]);
  });

  test('a lone rule is stale only if every pod is listed', () => {
    expect(outline(paste('kubectl get pods -A -o wide', '10.244.0.5'))).toContain('stale-forward warning 5353');
    expect(outline(paste('kubectl get pods -n shop -o wide', '10.244.0.5'))).not.toContain(
      'stale-forward warning 5353',
    );
  });
});

test('a rule found by grep shadows a listener, and the filter table is no list of forwards', () => {
  const sockets = ssTable(...BASE, 'tcp 0.0.0.0:9100 backupd/90');
  const row = 'DNAT       tcp  --  0.0.0.0/0            0.0.0.0/0            tcp dpt:9100 to:172.17.0.2:9100';
  expect(outline(`${sockets}$ sudo iptables -t nat -L -n | grep 9100\n${row}\n`)).toEqual([
    'shadowed-port warning 9100',
  ]);
  expect(viewOf(`${sockets}-P INPUT ACCEPT\n-P FORWARD DROP\n-P OUTPUT ACCEPT\n`).forwarding).toBeUndefined();
});

test('of two whole listings the later holds, and one made by both tools counts once', () => {
  const before = printed('iptables-save.txt');
  const after = before.replace(/^.*10\.244\.0\.5:80\n/m, '');
  expect(outline(`${before}$ sudo iptables-save\n${after}`)).toEqual([]);
  expect(rulesOf(`${before}${printed('nft-of-iptables.txt')}`)).toEqual(rulesOf(before));
});

test('ip -d link names the device behind a UDP socket', () => {
  const link =
    '4: flannel.1: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1450 qdisc noqueue state UNKNOWN\n    link/ether 02:00:00:00:00:01 brd ff:ff:ff:ff:ff:ff\n    vxlan id 1 srcport 0 0 dstport 8472 nolearning\n';
  const paste = `${ssTable('udp 0.0.0.0:8472', ...BASE)}${link}overlayd: ${inUse('0.0.0.0:8472', 'udp')}\n`;
  expect(findings(paste)).toMatchObject([{ kind: 'port-conflict', holder: 'device flannel.1' }]);
});

describe('the columns of ss', () => {
  const table = (...rows) => [SS_HEADER, ...rows.map((row) => `${row} users:(("relay",pid=90,fd=3))`), ''].join('\n');

  test('show a full queue, and ps that its process is stopped', () => {
    const ps =
      'USER PID %CPU %MEM VSZ RSS TTY STAT START TIME COMMAND\nroot 90 0.0 0.1 100 100 ? Tl 09:00 0:00 relay\n';
    expect(findings(table('tcp LISTEN 129 128 0.0.0.0:8400 0.0.0.0:*') + ps)).toMatchObject([
      { kind: 'listener-stalled', summary: expect.stringMatching(/129 connections.*is stopped.*single look/) },
    ]);
  });

  test.each(['tcp LISTEN 128 128', 'tcp LISTEN 5 0', 'udp UNCONN 212992 0'])('show no stall in %s', (start) =>
    expect(findings(table(`${start} 0.0.0.0:8400 0.0.0.0:*`))).toEqual([]),
  );

  test('show a socket that is bound without listening', () => {
    const paste = `${table('tcp UNCONN 0 0 0.0.0.0:8400 0.0.0.0:*')}backupd: ${inUse(':8400')}\n`;
    expect(findings(paste)).toMatchObject([
      { kind: 'port-conflict', summary: expect.stringContaining('bound without listening') },
    ]);
  });

  test('show an IPv6-only socket only beside a dual-stack one', () => {
    const only = 'tcp LISTEN 0 128 [::]:8400 [::]:*';
    expect(viewOf(table(only, 'tcp LISTEN 0 128 *:8500 *:*')).listeners.map(({ v6Only }) => v6Only)).toEqual([
      true,
      undefined,
    ]);
    expect(viewOf(table(only)).listeners[0].v6Only).toBeUndefined();
  });
});
