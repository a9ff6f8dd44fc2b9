import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BASE, brief, inUse, PROXY, read, SS_HEADER, ssRow, ssTable, viewOf } from '@/lib/capture/captures.fixture';

// Recorded in a network namespace, from a program named kube-proxy (pid 5) that opened sockets and forked (pid 7).
const RECORDING = readFileSync(new URL('../fixtures/real-tools.txt', import.meta.url), 'utf8');
const RUNS = new Map(RECORDING.split(/^(?=root@)/m).map((run) => [/# (.*)/.exec(run)[1], run]));
const TCP = ['tcp/22', 'tcp/9100', 'tcp/10249', 'tcp/10256'];
const UDP = ['udp/53', 'udp/323'];
const BOTH = ['tcp/22', ...UDP, ...TCP.slice(1)];
const ports = ({ listeners }) => listeners.map(({ protocol, port }) => `${protocol}/${port}`);
const proven = ({ complete }) => ['tcp', 'udp'].filter((protocol) => complete[protocol]).join();

describe('the real tools', () => {
  test.each([
    ['ss -tulpn', BOTH, 'tcp,udp', [5, 7]],
    ['ss -ltnpe', TCP, 'tcp', [5, 7]],
    ['ss -tanpo', TCP, 'tcp', [5, 7]],
    ['ss -uanp', UDP, 'udp', [5, 7]],
    ['ss -unp', [], '', []],
    ['ss -tnp', [], '', []],
    ['ss -ltmi', TCP, 'tcp', []],
    ['ss -Htulp', BOTH, 'tcp,udp', [5, 7]],
    ['ss -lnp', BOTH, 'tcp,udp', [5, 7]],
    ['ss -tnp state listening', TCP, 'tcp', [5, 7]],
    ['ss -tunp state established', [], '', []],
    ['ss -ltr', TCP, 'tcp', []],
    ['netstat -tulpn', BOTH, 'tcp,udp', [5]],
    ['netstat -tuanpeeo', BOTH, 'tcp,udp', [5]],
    ['netstat -tulpW', BOTH, 'tcp,udp', [5]],
    ['netstat -tl', TCP, 'tcp', []],
    ['lsof -i', BOTH, 'tcp', [5, 7]],
    ['lsof -nP -iTCP -sTCP:LISTEN -R +c0', TCP, 'tcp', [5, 7]],
  ])('%s', (command, listening, whole, pids) => {
    const { facts, report } = read(RUNS.get(command));
    const [view] = facts.nodes;
    expect([ports(view), proven(view), report.notUnderstood]).toEqual([listening, whole, []]);
    for (const { owners } of view.listeners) expect(owners.map(({ pid }) => pid).sort()).toEqual(pids);

    const rowsOnly = RUNS.get(command).replace(/^(?:root@|Active|.*Recv-Q|COMMAND).*\n/gm, '');
    expect([ports(viewOf(rowsOnly)), proven(viewOf(rowsOnly))]).toEqual([listening, '']);
  });

  test.each([...RUNS.keys()].filter((command) => /^(?:ps|pgrep|busybox)/.test(command)))('%s', (command) => {
    const { instances, complete } = viewOf(RUNS.get(command));
    expect(instances.map(({ name, pid }) => `${name}/${pid}`)).toEqual(['kube-proxy/5', 'kube-proxy/7']);
    expect(complete.processes).toBe(/^ps/.test(command));
  });

  test('all together give each socket once, and no command line', () => {
    const { facts, report } = read(RECORDING);
    expect(brief(facts.nodes[0].listeners).map((socket) => socket.replace(' kube-proxy/7 kube-proxy/5', ''))).toEqual([
      'tcp 0.0.0.0:22',
      'udp 0.0.0.0:53',
      'udp [::1]:323',
      'tcp [fd00:1234:5678:9abc:def0:1234:5678:9abc]:9100',
      'tcp 127.0.0.1:10249',
      'tcp [::]:10256',
    ]);
    expect(facts.nodes[0].outbound).toMatchObject([{ port: 10254, remote: '127.0.0.1:10249', state: 'established' }]);
    expect(JSON.stringify({ facts, report })).not.toContain('hunter2');
  });
});

test.each([
  ['LISTEN 0 128 *:80 *:* users:(("nginx",812,9),("nginx",811,9))', 'tcp 0.0.0.0:80 nginx/812 nginx/811'],
  ['LISTEN 0 128 :::80 :::* users:(("nginx",pid=8,fd=9))', 'tcp [::]:80 nginx/8'],
  ['LISTEN 0 128 ::ffff:10.0.0.4:http :::*', 'tcp 10.0.0.4:80'],
  ['tcp UNCONN 0 0 10.0.0.4%eth0:68 *:* users:(("dhclient",3,6))', 'udp 10.0.0.4:68 dhclient/3'],
  ['tcp\tLISTEN\t0\t128\t[fe80::1]%eth0:179\t[::]:*', 'tcp [fe80::1]:179'],
  ['tcp 0 0 *:ssh *:* LISTEN 9/sshd: /usr/sbin', 'tcp 0.0.0.0:22 sshd/9'],
  ['tcp 0 0 :::10250 :::* LISTEN 9/kubelet', 'tcp [::]:10250 kubelet/9'],
  ['tcp6 0 0 localhost:jetdirect [::]:* ÉCOUTE 9/node_exporter', 'tcp [::1]:9100 node_exporter/9'],
  ['sctp                10.0.0.4:3868                       LISTEN      9/diameter', 'sctp 10.0.0.4:3868 diameter/9'],
  ['k3s\\x20se 9 root 7u IPv6 0xffff8800 0t0 TCP *:6443 (LISTEN)', 'tcp [::]:6443 k3s/9'],
  ['tcp LISTEN 0 128 0.0.0.0:80 0.0.0.0:*\n     users:(("nginx",pid=8,fd=9))', 'tcp 0.0.0.0:80 nginx/8'],
  ['tcp 0 0 0.0.0.0:80 0.0.0.0:* LISTEN\n8/nginx: master', 'tcp 0.0.0.0:80 nginx/8'],
])('reads %j', (row, socket) => expect(brief(viewOf(row).listeners)).toEqual([socket]));

test('reads a row that a terminal wrapped at any column', () => {
  const row = ssRow('tcp 127.0.0.1:10249 kube-proxy/600 kube-proxy/601');
  for (let column = 16; column < row.length; column++) {
    const text = `${SS_HEADER}\n${row.slice(0, column)}\n${row.slice(column)}\n`;
    expect(brief(viewOf(text).listeners), text).toEqual(['tcp 127.0.0.1:10249 kube-proxy/600 kube-proxy/601']);
  }
});

test.each([
  'tcp LISTEN 0 128 127.0.0.1:102',
  'tcp LISTEN 0 128 0.0.0.0:70000 0.0.0.0:*',
  'tcp LISTEN 0 128 0.0.0.0:obscure 0.0.0.0:*',

  '128 0.0.0.0:80 0.0.0.0:* users:(("nginx",pid=8,fd=9))',
  'TCP    0.0.0.0:135    0.0.0.0:0    LISTENING',
])('reports %s, and no longer takes the listing as whole', (row) => {
  const { facts, report } = read(`${ssTable(...BASE)}${row}\n${ssRow(PROXY[0])}`);
  expect(report.notUnderstood).toMatchObject([{ file: 'n1.txt', line: 5, lastLine: 5, suspect: true }]);
  expect([facts.nodes[0].listeners.length, proven(facts.nodes[0])]).toEqual([4, '']);
});

describe('a listing proves absence', () => {
  test.each([
    ['sudo ss -tulpn', 'tcp,udp'],
    ['ss -ltnp | sort -k4 | column -t', 'tcp'],
    ['ss --tcp --listening 2>/dev/null', 'tcp'],
    ['ss -tuanp | grep LISTEN', 'tcp'],
    ['hostname; ss -ltn && uptime', 'tcp'],
    ['ss -tulpn | grep -E "State|kube"', ''],
    ['ss -tulpn | head', ''],
    ['ss -4tulpn', ''],
    ["ss -ltnp 'sport > :20'", ''],
    ['cat sockets.txt | grep -v docker', ''],
    ['ip netns exec cni-1 ss -tulpn', ''],
    ['kubectl exec web-0 -- ss -tulpn', ''],
  ])('after %s: "%s"', (command, whole) => expect(proven(viewOf(`$ ${command}\n${ssTable(...BASE)}`))).toBe(whole));

  test.each(['...', '[…]', '<snip>', '(12 more lines)'])('not with %s in it', (mark) => {
    expect(proven(viewOf(`${ssTable(...BASE)}${mark}\n`))).toBe('');
  });

  test('without its command, only with a header and several programs', () => {
    expect([ssTable(...BASE), ssTable(...PROXY)].map((text) => proven(viewOf(text)))).toEqual(['tcp', '']);
  });
});

test("a UDP socket without a process is the kernel's only if owners were readable", () => {
  const tunnel = (...others) =>
    viewOf(ssTable('udp 0.0.0.0:8472', ...others)).listeners.find(({ port }) => port === 8472);
  expect([tunnel(...BASE).kernel, tunnel(...BASE, 'tcp [::]:10256').kernel]).toEqual([true, undefined]);
});

test('a later listing replaces an earlier one, and the report says so', () => {
  const restarted = PROXY.map((socket) => socket.replace('600', '900'));
  const { facts, report } = read(ssTable(...BASE, ...PROXY, 'tcp [::]:30080 kube-proxy/600') + ssTable(...restarted));
  expect(brief(facts.nodes[0].listeners).filter((socket) => socket.includes('proxy'))).toEqual(restarted);
  expect(report.unknowns.map(({ question }) => question)).toContainEqual(expect.stringContaining('the later one'));
});

test('a connected UDP socket holds a fixed port', () => {
  const { outbound } = viewOf(`udp ESTAB 0 0 10.0.0.4:5140 10.0.0.9:51400 users:(("rsyslogd",pid=5,fd=3))
udp ESTAB 0 0 10.0.0.4:42000 10.0.0.9:53 users:(("dig",pid=6,fd=3))`);
  expect(outbound).toMatchObject([{ protocol: 'udp', port: 5140 }]);
});

test('only a connection that the node opened holds a port', () => {
  const { outbound } = viewOf(`ESTAB 0 0 10.0.0.4:10250 10.0.0.9:15000 users:(("kubelet",pid=5,fd=3))
TIME-WAIT 0 0 10.0.0.4:10256 10.0.0.9:51000
TIME-WAIT 0 0 10.0.0.4:41000 10.0.0.9:443
ESTAB 0 0 10.0.0.4:42000 10.0.0.9:443 users:(("curl",pid=6,fd=3))
${inUse(':41000')}`);
  expect(outbound).toMatchObject([{ port: 41000, state: 'time-wait', remote: '10.0.0.9:443' }]);
});

test('keeps what can be read of a row whose owners are cut, and reports it', () => {
  const { facts, report } = read(`tcp LISTEN 0 128 0.0.0.0:80 0.0.0.0:* users:(("nginx",pid=8,fd=9),("ngi
tcp LISTEN 0 128 0.0.0.0:81 0.0.0.0:* users:(("ngi`);
  expect(brief(facts.nodes[0].listeners)).toEqual(['tcp 0.0.0.0:80 nginx/8', 'tcp 0.0.0.0:81']);
  expect(report.notUnderstood).toMatchObject([{ line: 1, lastLine: 2, suspect: true }]);
});

test('takes a command from the prose above', () => {
  expect(proven(viewOf(`I ran \`ss -tulpn | grep -v proxy\` and got:\n${ssTable(...BASE)}`))).toBe('');
});

test('* beside [::] on one port is IPv4', () => {
  expect(brief(viewOf('LISTEN 0 9 *:80 *:*\nLISTEN 0 9 [::]:80 [::]:*').listeners)).toEqual([
    'tcp 0.0.0.0:80',
    'tcp [::]:80',
  ]);
});
