import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Namespaces } from '@/e2e/lab/namespaces';
import { lacks } from '@/e2e/lab/needs';
import { run } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { portlight } from './command.fixture';

const POLICY = `rules:
  - { owner: kubelet, ports: [10250, 8472/udp, 9000-9010, 9005], reason: "a reason\\n} flush ruleset" }
  - { ports: [9100], exposure: private }
  - { ports: [9200], exposure: loopback }
  - { ports: [443], nodes: "pool=edge,!spot" }
  - { ports: [6443], nodes: pool=core }
  - { ports: [9300], expires: 2020-01-01 }
  - { owner: rpc.statd, ports: [ephemeral/udp] }
`;
const TCP_PORTS = [10250, 8472, 9010, 9011, 9100, 9200, 443, 6443, 9300, 8000];
const UDP_PORTS = [8472, 10250, 40000];
const [PRIVATE, PUBLIC, IPV6, POD] = ['10.9.0.1', '203.0.113.1', 'fd00:9::1', '10.244.0.2'];

const ECHO = `const [tcp, udp] = JSON.parse(process.argv[1]);
  const listening = tcp.map((port) => net.createServer((client) => client.on('error', () => {}).pipe(client)).listen(port));
  for (const port of udp) {
    const socket = dgram.createSocket('udp4').bind(port);
    listening.push(socket.on('message', (data, from) => socket.send(data, from.port, from.address)));
  }
  Promise.all(listening.map((each) => events.once(each, 'listening'))).then(() => console.log('ready'));`;

// A dropped packet gets no answer, so the others are given a second more once all that should answer have.
const ASK = `const [expected, others] = JSON.parse(process.argv[1]);
  const answered = [];
  const ask = (target) => new Promise((resolve) => {
    const [protocol, host, port] = target.split(' ');
    const done = () => resolve(answered.push(target));
    if (protocol === 'udp') dgram.createSocket('udp4').once('message', done).send('x', +port, host);
    else net.connect(+port, host).on('error', () => {}).once('data', done).write('x');
  });
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  others.forEach(ask);
  Promise.race([Promise.all(expected.map(ask)), wait(20000)])
    .then(() => wait(others.length && 1000))
    .then(() => process.stdout.write(JSON.stringify(answered), () => process.exit()));`;

const TALK = `const socket = net.connect(8000, process.argv[1], () => console.log('connected'));
  socket.on('data', () => console.log('echoed'));
  process.on('SIGUSR2', () => socket.write('x'));`;

const PING = `use Socket; alarm 20; socket(S, AF_INET, SOCK_RAW, 1) or die $!;
  send(S, pack("CCnN", 8, 0, 0xf7ff, 0), 0, sockaddr_in(0, inet_aton($ARGV[0]))) or die $!;
  recv(S, $reply, 99, 0); print "type ", ord(substr($reply, 20))`;

describe.skipIf(lacks('nodes'))('an exported ruleset, loaded on a node', () => {
  let folder, outside, node, pod, older, ruleset;
  const nft = (...args) => node.run([tool('nft'), ...args]);
  const ip = (where, ...commands) =>
    where.run(['sh', '-c', 'printf "%s\\n" "$@" | "$0" -batch -', tool('ip'), 'link set lo up', ...commands]);
  const start = async (where, script, argument, ready) => {
    const program = await where.start([process.execPath, '-e', script, argument]);
    await program.untilOutput(ready);
    return program;
  };
  async function expectAnswers(from, expected, others = []) {
    const answered = JSON.parse(await from.run([process.execPath, '-e', ASK, JSON.stringify([expected, others])]));
    expect(answered.sort()).toEqual(expected.toSorted());
  }

  beforeAll(async () => {
    folder = scratchFolder('firewall');
    [outside, node, pod] = await Promise.all(['outside', 'node', 'pod'].map((name) => Namespaces.create(name)));
    const netns = ({ hostPid }) => `/proc/${hostPid}/ns/net`;
    for (const [name, peer] of Object.entries({ eth0: outside, cali1: pod })) {
      const link = ['link', 'add', name, 'type', 'veth', 'peer', 'name', 'eth0', 'netns', String(peer.hostPid)];
      await run(tool('nsenter'), [`--net=${netns(node)}`, tool('ip'), ...link]);
    }
    const addresses = (last) => [
      'link set eth0 up',
      ...[`10.9.0.${last}/24`, `203.0.113.${last}/24`].map((address) => `address add ${address} dev eth0`),
      `address add fd00:9::${last}/64 dev eth0 nodad`,
    ];
    await ip(node, ...addresses(1), 'link set cali1 up', 'address add 10.244.0.1/24 dev cali1');
    await ip(outside, ...addresses(2), `route add 10.244.0.0/24 via ${PRIVATE}`);
    await ip(pod, 'link set eth0 up', `address add ${POD}/24 dev eth0`, 'route add default via 10.244.0.1');
    await node.run(['sh', '-c', 'echo 1 > /proc/sys/net/ipv4/ip_forward']);
    await Promise.all([
      start(node, ECHO, JSON.stringify([TCP_PORTS, UDP_PORTS]), /ready/),
      ...[outside, pod].map((where) => start(where, ECHO, '[[80], [53]]', /ready/)),
    ]);
    // Nothing has turned conntrack on yet, so it will not know this connection.
    older = await start(outside, TALK, PRIVATE, /connected/);
    await expectAnswers(outside, [
      ...TCP_PORTS.map((port) => `tcp ${PUBLIC} ${port}`),
      ...UDP_PORTS.map((port) => `udp ${PRIVATE} ${port}`),
    ]);

    await nft(`table ip cni { chain ports { type nat hook prerouting priority dstnat;
      tcp dport 8080 dnat to ${POD}:80; tcp dport 30080 redirect to :8000; }; }`);
    const policy = join(folder.path, 'policy.yaml');
    await writeFile(policy, POLICY);
    ruleset = join(folder.path, 'edge.nft');
    await writeFile(
      ruleset,
      (await portlight(['policy', 'export', policy, '--format', 'nftables', '-l', 'pool=edge'])).stdout,
    );
    await nft('--file', ruleset);
  });

  afterAll(async () => {
    await Promise.all([outside, node, pod].map((each) => each?.stop()));
    await folder?.remove();
  });

  test('lets allowed ports answer, and no others', () =>
    expectAnswers(
      outside,
      [
        ...[10250, 9010, 443].map((port) => `tcp ${PUBLIC} ${port}`),
        ...[PRIVATE, IPV6].flatMap((address) => [`tcp ${address} 9100`, `tcp ${address} 10250`]),
        ...[8472, 40000].map((port) => `udp ${PRIVATE} ${port}`),
      ],
      [
        ...[8472, 9011, 9200, 6443, 9300, 8000].map((port) => `tcp ${PRIVATE} ${port}`),
        ...[`tcp ${PUBLIC} 9100`, `tcp ${IPV6} 8000`, `udp ${PRIVATE} 10250`],
      ],
    ));

  test('cuts no established connection, ICMP, pod traffic or forward', async () => {
    await older.signal('SIGUSR2');
    await older.untilOutput(/echoed/);
    expect(await outside.run([tool('perl'), '-e', PING, PRIVATE])).toBe('type 0');
    await Promise.all([
      expectAnswers(node, ['tcp 10.9.0.2 80', 'udp 10.9.0.2 53', `tcp ${POD} 80`, 'tcp 127.0.0.1 9200']),
      expectAnswers(pod, ['tcp 10.9.0.2 80', 'udp 10.9.0.2 53', `tcp ${PRIVATE} 8000`]),
      expectAnswers(outside, [`tcp ${POD} 80`, `tcp ${PRIVATE} 8080`, `tcp ${PRIVATE} 30080`]),
    ]);
  });

  test('replaces itself when loaded again, and leaves other tables alone', async () => {
    const before = await nft('list', 'ruleset');
    expect(before).toContain('table ip cni');
    await nft('--file', ruleset);
    expect(await nft('list', 'ruleset')).toBe(before);
  });
});
