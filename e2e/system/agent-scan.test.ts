import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { lacks } from '@/e2e/lab/needs';
import { PORTLIGHT, ROOT } from '@/e2e/lab/root';
import { tool } from '@/e2e/lab/tools';
import { normalizeAddress } from '@/lib/model/address';
import { socketTableSpecSchema } from '@/lib/model/socket-table';
import { published, startPerl } from './agent.fixture';

async function scanOnce(node, { prefix = [], flags = [] } = {}) {
  const command = [...prefix, process.execPath, PORTLIGHT, 'agent', '--once', '--output', 'json', ...flags];
  return socketTableSpecSchema.parse(JSON.parse(await node.run(command)).spec);
}
const ip = (node, command) => node.run([tool('ip'), ...command.split(' ')]);
const ports = ({ listeners }) => listeners.map(({ port }) => port);

describe.skipIf(lacks('nodes'))("the agent's view of a node", () => {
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
    expect(spec).toMatchObject({
      unread: [],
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

  test('stays whole while processes and their listeners come and go', async () => {
    const node = await lab.addNode('restless');
    await startPerl(node, '@s = map { listener($_) } 7000 .. 7099');
    // The brief ones exit during scans, and the others make news.
    for (const seconds of [0.02, 0.5]) {
      const life = `@s = map { listener(0) } 1 .. 20; select undef, undef, undef, ${seconds}; exit`;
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
