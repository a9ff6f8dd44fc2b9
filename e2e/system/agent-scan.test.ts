import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { portmap } from '@/e2e/lab/portmap';
import { PORTLIGHT, ROOT } from '@/e2e/lab/root';
import { tool } from '@/e2e/lab/tools';
import { removalCommand } from '@/lib/diagnosis/removal-command';
import { normalizeAddress } from '@/lib/model/address';
import { socketTableSpecSchema } from '@/lib/model/socket-table';
import { published, startPerl } from './agent.fixture';

async function scanOnce(node, { prefix = [], flags = [] } = {}) {
  const command = [...prefix, process.execPath, PORTLIGHT, 'agent', '--once', '--output', 'json', ...flags];
  return socketTableSpecSchema.parse(JSON.parse(await node.run(command)).spec);
}
const ip = (node, command) => node.run([tool('ip'), ...command.split(' ')]);
const ports = ({ listeners }) => listeners.map(({ port }) => port);

describe.skipIf(lacks('nodes', 'portmap'))("the agent's view of a node", () => {
  let lab;
  beforeAll(async () => void (lab = await startLab()));
  afterEach(() => lab.removeNodes());
  afterAll(() => lab?.stop());

  test('equals that of ss, and without privilege says what it could not read', async () => {
    const node = await lab.addNode('mixed');
    await ip(node, 'link add vx0 up type vxlan id 7 dstport 8472');
    const listen = [
      { port: 7001, address: '::' },
      { port: 7002, address: '::1' },
      { port: 7003, protocol: 'udp' },
      { port: 7004, protocol: 'udp', address: '::1' },
    ];
    await node.startStranger({ name: 'kubelet', listen });
    await startPerl(node, '$s = listener(80); fork or sleep for 1 .. 3');
    for (let copy = 0; copy < 2; copy++) await startPerl(node, '$s = listener(443, ReusePort => 1)');

    const expected = (await node.run([tool('ss'), '-Hlntup']))
      .trim()
      .split('\n')
      .map((line) => {
        const [protocol, , , , local] = line.split(/\s+/);
        const [, address, port] = /^(.*):(\d+)$/.exec(local);
        const pids = [...line.matchAll(/pid=(\d+)/g)].map(([, pid]) => Number(pid)).sort((a, b) => a - b);
        return `${protocol} ${address === '*' ? '::' : normalizeAddress(address)} ${port} ${pids}`;
      });
    const spec = await scanOnce(node);
    const rows = spec.listeners.map(
      (row) => `${row.protocol} ${row.address} ${row.port} ${row.owners.map(({ pid }) => pid)}`,
    );
    expect(rows.sort()).toEqual(expected.sort());
    expect(spec.listeners[0].owners).toHaveLength(4);
    expect(spec.listeners.filter(({ kernel }) => kernel)).toMatchObject([{ port: 8472 }]);
    expect(spec.listeners.filter(({ address }) => address === '::')).toMatchObject([{ port: 7001, v6Only: false }]);
    expect(spec).toMatchObject({
      unread: [],
      forwarding: { rules: [] },
      tunnels: [{ name: 'vx0', kind: 'vxlan', port: 8472 }],
      localhost: ['127.0.0.1', '::1'],
      addresses: [node.address, '127.0.0.1', '::1'],
    });

    const blind = await scanOnce(node, { prefix: ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] });
    expect(ports(blind)).toEqual(ports(spec));
    expect(blind.listeners.filter(({ owners, kernel }) => kernel || owners.length > 0)).toEqual([]);
    expect(blind.unread).toContainEqual({ part: 'owners', reason: expect.stringContaining('SYS_PTRACE') });
    expect(blind.instances).toMatchObject([{ name: 'kubelet' }]);

    const capable = await scanOnce(node, { prefix: ['setpriv', '--bounding-set=-all,+sys_ptrace,+dac_read_search'] });
    expect(capable.listeners).toEqual(spec.listeners);
    expect([capable.tunnels, capable.forwarding]).toEqual([spec.tunnels, undefined]);
    expect(capable.unread).toEqual([{ part: 'forwarding', reason: expect.stringContaining('NET_ADMIN') }]);
  });

  test("as another user has that user's owners, and calls no socket the kernel's", async () => {
    const node = await lab.addNode('unprivileged');
    await ip(node, 'link add vx0 up type vxlan id 7 dstport 8472');
    await node.startStranger({ name: 'kubelet', listen: [{ port: 10250 }] });
    const nobody = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];
    const own = await startPerl(node, '$s = listener(7000)', nobody);
    // The checkout, and Node.js too, may be where only root can read.
    await node.run(['sh', '-c', 'cd "$1" && mkdir /run/copy && cp -r bin dist package.json /run/copy', 'sh', ROOT]);
    const asNobody = 'data:text/javascript,process.setgid(65534);process.setuid(65534)';
    const agent = [process.execPath, '--import', asNobody, '/run/copy/bin/portlight.js', 'agent', '--once'];

    const { spec } = JSON.parse(await node.run(agent));
    expect(spec.listeners.map(({ port, owners, kernel }) => [port, owners.map(({ pid }) => pid), kernel])).toEqual([
      [7000, [own.pid], undefined],
      [8472, [], undefined],
      [10250, [], undefined],
    ]);
    expect(spec.unread).toEqual([
      { part: 'forwarding', reason: expect.stringContaining('NET_ADMIN') },
      { part: 'localhost', reason: expect.stringContaining('EACCES') },
      { part: 'owners', reason: expect.stringContaining('run as root') },
    ]);
    expect(spec.instances).toMatchObject([{ name: 'kubelet', uid: 0 }]);
  });

  test("has a socketless instance and the connection on its port, but no zombie and no pod's instance", async () => {
    const node = await lab.addNode('instances');
    await node.startStranger({ name: 'server', listen: [{ port: 7000 }] });
    const connect = { from: 10256, address: node.address, port: 7000 };
    const client = await node.startStranger({ name: 'client', connect });
    const binary = await node.namespaces.install('/bin/sleep', 'kube-proxy');
    const live = await node.start([binary, '600']);
    await node.start([tool('unshare'), '--net', binary, '600']);
    await startPerl(node, `fork or exec '${binary}', 0`);

    const { instances, outbound } = await scanOnce(node);
    expect(instances).toMatchObject([{ pid: live.pid, name: 'kube-proxy', exe: binary }]);
    expect(outbound).toMatchObject([{ port: 10256, state: 'established', owners: [{ pid: client.pid }] }]);
  });

  test('has probes from a catalog file, also at an address on an interface that is down', async () => {
    const node = await lab.addNode('catalog');
    await ip(node, 'link add dns0 type bridge');
    await ip(node, 'address add 169.254.20.10/32 dev dns0');
    await node.startStranger({ name: 'node-cache', listen: [{ port: 8080, address: '169.254.20.10', body: 'OK' }] });
    await node.startStranger({ name: 'vault', listen: [{ port: 8200, tls: true, body: '{"sealed":false,"time":1}' }] });
    const vault = {
      name: 'vault',
      processes: ['vault'],
      ports: [{ port: 8200 }],
      probes: [{ port: 8200, path: '/up', tls: true }],
    };
    await node.write('/run/catalog.yaml', JSON.stringify({ components: [vault] }));

    expect((await scanOnce(node, { flags: ['--catalog', '/run/catalog.yaml'] })).probes).toEqual([
      { address: '169.254.20.10', port: 8080, path: '/health', status: 200, text: 'OK' },
      {
        address: '127.0.0.1',
        port: 8200,
        path: '/up',
        status: 200,
        keys: ['sealed', 'time'],
        flags: { sealed: false },
      },
    ]);
  });

  test.each(['iptables-nft', 'iptables-legacy'])(
    "has portmap's rules in %s, and the command that removes one",
    async (backend) => {
      const node = await lab.addNode(backend);
      const shell = (script) => node.run(['sh', '-ec', `PATH=$PATH:/usr/sbin; ${script}`]);
      for (const [containerId, podAddress] of [
        ['old', '10.244.0.5'],
        ['new', '10.244.0.6'],
        ['new', 'fd00::6'],
      ]) {
        await portmap(node, 'ADD', { containerId, podAddress, hostPort: 8080, backend });
      }
      await shell(`${backend} -t nat -N KUBE-SERVICES; ${backend} -t nat -I PREROUTING -j KUBE-SERVICES
      ${backend} -t nat -A KUBE-SERVICES -p tcp --dport 30080 -j DNAT --to-destination 10.244.1.9:80
      ${backend} -t nat -A PREROUTING -p tcp --dport 80 -m comment --comment "it's \\"a\\" \\$b" -j REDIRECT --to-ports 81
      nft 'add table ip nat; add chain ip nat prerouting { type nat hook prerouting priority -100; }'
      nft add rule ip nat prerouting udp dport 53 dnat to 10.0.0.53
      nft 'add table inet own; add chain inet own in { type nat hook prerouting priority 0; }'
      nft add rule inet own in tcp dport 443 redirect to 8443`);
      const summary = ({ rules }) =>
        rules.map((rule) => `${rule.backend} ${rule.port} ${rule.containerId ?? rule.madeBy} ${rule.toAddress}`);
      const prefix = ['setpriv', '--bounding-set=-all,+sys_ptrace,+dac_read_search,+net_admin,+net_raw'];

      const { forwarding, unread } = await scanOnce(node, { prefix });
      expect(unread).toEqual([]);
      const [current, others] = [
        [`${backend} 8080 new 10.244.0.6`, `${backend} 8080 new fd00::6`],
        [
          `${backend} 8080 old 10.244.0.5`,
          `${backend} 80 other undefined`,
          'nftables 53 other 10.0.0.53',
          'nftables 443 other undefined',
        ],
      ];
      expect(summary(forwarding).sort()).toEqual([...current, ...others].sort());
      expect(forwarding.rules.find(({ port, family }) => port === 8080 && family === 'ipv4').containerId).toBe('old');

      await shell(
        forwarding.rules
          .filter(({ containerId }) => containerId !== 'new')
          .map(removalCommand)
          .join('\n'),
      );
      expect(summary((await scanOnce(node)).forwarding).sort()).toEqual(current);
    },
  );

  test('tells IPv6-only sockets, workers from copies, and who is bound without listening', async () => {
    const node = await lab.addNode('options');
    const v6 = "IO::Socket::IP->new(LocalHost => '::', GetAddrInfoFlags => 0, V6Only => 1, LocalPort";
    const squatter = await startPerl(
      node,
      `use IO::Socket::IP; @s = (${v6} => 7000, Listen => 1), ${v6} => 7000, Proto => 'udp'), ${v6} => 10256))`,
    );
    const master = await startPerl(
      node,
      'pipe R, W; fork or do { $s = listener(7001, ReusePort => 1); close W; sleep } for 1, 2; close W; <R>',
    );
    const copy = await startPerl(node, '$s = listener(7001, ReusePort => 1)');

    const { listeners, bound } = await scanOnce(node);
    expect(listeners.slice(0, 2).map(({ v6Only }) => v6Only)).toEqual([true, true]);
    expect(
      listeners
        .slice(2)
        .map(({ masterPid }) => masterPid)
        .sort(),
    ).toEqual([master.pid, master.pid, copy.pid].sort());
    if (bound)
      expect(bound).toMatchObject([{ address: '::', port: 10256, v6Only: true, owners: [{ pid: squatter.pid }] }]);

    // As on a kernel that cannot tell.
    await node.write('/run/osrelease', '6.1.0');
    await node.run(['mount', '-n', '--bind', '/run/osrelease', '/proc/sys/kernel/osrelease']);
    await node.start([await node.namespaces.install('/bin/sleep', 'kube-proxy'), '600']);
    const suspects = (await scanOnce(node)).boundSuspects.map(({ pid }) => pid);
    expect(suspects).toEqual([squatter.pid]);
  });

  test('has the queue of a server that is stopped or hung, and never that of an overloaded one', async () => {
    const node = await lab.addNode('queues');
    const knock = (port) => `IO::Socket::INET->new(PeerAddr => '127.0.0.1:${port}', Blocking => 0)`;
    // A child, since nsenter stops along with its own, and the node could then not be removed.
    const stops = `$s = listener(7000); @c = map { ${knock(7000)} } 1 .. 3; kill STOP => $$`;
    await startPerl(node, `waitpid fork || do { ${stops}; sleep }, 2`);
    await startPerl(
      node,
      `$s = listener(7002); fork or do { while (1) { @c = (map({ ${knock(7002)} } 1 .. 3), @c[0 .. 20]); sleep 1; $s->accept } }`,
    );
    await startPerl(node, `$s = listener(7001); @c = map { ${knock(7001)} } 1 .. 3`);
    await node.startAgent();

    const { until, heartbeats, table } = published(lab, node);
    await until('the hung server', ({ listeners }) => listeners[1].fullQueue);
    await heartbeats(1);
    const { spec, metadata } = await table();
    const full = { length: 2, limit: 1 };
    expect(spec.listeners.map(({ fullQueue }) => fullQueue)).toEqual([{ ...full, stopped: true }, full, undefined]);
    expect(metadata.generation).toBe(2);
  });

  test('keeps odd process names, all the way to the API server', async () => {
    const node = await lab.addNode('names');
    const names = [
      'a b',
      ') Z 1 (',
      'two\\nlines',
      '\\xff\\xfe',
      '\\x7f\\xc2\\x85\\xc2\\x9b',
      '\\xef\\xbf\\xbf\\xf0\\x9f\\x90\\x99',
    ];
    for (const [index, name] of names.entries()) {
      await startPerl(node, `open F, '>/proc/self/comm'; print F "${name}"; close F; $s = listener(${7000 + index})`);
    }
    await node.startAgent();
    const { spec } = await published(lab, node).until('the table', () => true);
    expect(spec.listeners.map(({ owners }) => owners[0].name)).toEqual([
      ...['a b', ') Z 1 (', 'two\nlines'],
      ...['\uFFFD\uFFFD', '\x7f\x85\x9b', '\uFFFF\u{1F419}'],
    ]);
  });

  test('of 50,000 listeners keeps the catalog port, and counts the rest', async () => {
    const node = await lab.addNode('crowded');
    await startPerl(
      node,
      `pipe R, W;
      for $n (0 .. 49) { next if fork; @s = map { listener($_, LocalAddr => "127.1.0.$n") } 3000 .. 3999; close W; sleep }
      close W; <R>; $s = listener(61678)`,
    );
    await node.startAgent();
    const { until, heartbeats } = published(lab, node);
    const { spec } = await until('the table', () => true);
    expect(spec.listeners.length + spec.omitted.listeners).toBe(50_001);
    expect(spec.listeners.at(-1)).toMatchObject({ port: 61678, owners: [{ name: 'perl' }] });
    await heartbeats(1);
  });

  test('among many processes finds a new one, and takes none of its threads for another', async () => {
    const node = await lab.addNode('populous');
    await startPerl(node, 'fork or sleep for 1 .. 300');
    const agent = await node.startAgent();
    const { until, heartbeats } = published(lab, node);
    await heartbeats(2);
    const proxy = await node.startKubeProxy();
    const { spec } = await until('its listener', (found) => ports(found).includes(10256));
    expect(spec.instances).toMatchObject([{ pid: proxy.pid }]);
    expect(spec.listeners.find(({ port }) => port === 10256).owners).toMatchObject([{ pid: proxy.pid }]);
    expect(agent.output).not.toContain('"level":"error"');
  });

  test.each([
    ['before', '$s = listener(7000); @files = map { open my $f, "/dev/null"; $f } 1 .. 500'],
    ['after', '@files = map { open my $f, "/dev/null"; $f } 1 .. 500; $s = listener(7000)'],
  ])('has a daemon that inherited a listener opened %s 500 files', async (when, opening) => {
    const node = await lab.addNode(`opened-${when}`);
    await startPerl(node, `${opening}; fork or do { fork and exit; sleep }; wait`);
    const { listeners } = await scanOnce(node);
    expect(listeners).toMatchObject([{ port: 7000, owners: [{ name: 'perl' }, { name: 'perl', ppid: 1 }] }]);
  });

  test('needs no locale data, which would take 5 MiB on every node', async () => {
    const node = await lab.addNode('no-locales');
    await startPerl(node, '@s = map { listener(7000, LocalAddr => "127.0.0.$_") } 1, 2');
    const noLocales = 'delete(globalThis.Intl);delete(String.prototype.localeCompare)';
    const prefix = ['env', `NODE_OPTIONS=--import=data:text/javascript,${noLocales}`];
    const { listeners, unread } = await scanOnce(node, { prefix });
    expect([listeners.map(({ address }) => address), unread]).toEqual([['127.0.0.1', '127.0.0.2'], []]);
  });

  test('stays whole while processes and their listeners come and go', async () => {
    const node = await lab.addNode('restless');
    await startPerl(node, '@s = map { listener($_) } 7000 .. 7099');
    // The brief ones exit during scans. The others change the table, as their port is in the catalog.
    for (const [seconds, port] of [
      [0.02, 0],
      [0.5, 9100],
    ]) {
      const life = `@s = map { listener($_) } ${port}, (0) x 19; select undef, undef, undef, ${seconds}; exit`;
      await startPerl(node, `fork or do { while (1) { fork or do { ${life} }; wait } }`);
    }
    const agent = await node.startAgent(['--interval', '100ms']);

    const { until } = published(lab, node);
    await until('every lasting listener', (spec) => ports(spec).filter((port) => port < 8000).length === 100);
    const tables = new Map();
    await until('ten tables', (spec, { metadata }) => tables.set(metadata.generation, spec).size >= 10);
    for (const spec of tables.values()) {
      expect(ports(spec).filter((port) => port < 8000)).toHaveLength(100);
      expect(spec.listeners.filter(({ owners }) => owners.length === 0)).toEqual([]);
      expect(spec.unread).toEqual([]);
    }
    expect(agent.output).not.toContain('"level":"error"');
  });
});
