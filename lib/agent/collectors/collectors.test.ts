import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ProcTree } from '@/lib/agent/proc-tree.fixture';
import { Scanner } from '@/lib/agent/scanner';
import { Catalog } from '@/lib/catalog/catalog';

let proc, scanner, run;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  proc = new ProcTree();
  run = vi.fn(async () => '');
  scanner = new Scanner(new Catalog(), proc.root, run);
});
afterEach(() => {
  vi.useRealTimers();
  scanner.close();
  proc.remove();
});

async function scans(count, before = () => {}) {
  const specs = [];
  for (let index = 0; index < count; index++) {
    before(index);
    vi.advanceTimersByTime(5000);
    specs.push(await scanner.scan());
  }
  return specs;
}
const scan = async () => (await scans(1))[0];
const commands = (program) =>
  run.mock.calls.map(([command]) => command.join(' ')).filter((line) => line.startsWith(program));
/** Each program prints the first answer whose key is in its command line. */
const answer = (answers) =>
  run.mockImplementation(async (command) => {
    const found = Object.entries(answers).find(([key]) => command.join(' ').includes(key))?.[1] ?? '';
    if (found instanceof Error) throw found;
    return typeof found === 'function' ? found(command) : found;
  });

describe('an accept queue', () => {
  const queues = async (count, before) => (await scans(count, before)).map(({ listeners }) => listeners[0].fullQueue);
  const LISTENER = 'LISTEN 2 1 192.0.2.1:80 0.0.0.0:*';
  beforeEach(() => {
    proc.start(10, { name: 'web', sockets: [5] });
    proc.table('tcp', [{ port: 80, inode: 5, queued: 2 }]);
  });

  test('is reported after 10 s of being full with the same connections, and no longer once it drains', async () => {
    answer({ '-l sport': LISTENER, sport: 'ESTAB 0 0 192.0.2.1:80 192.0.2.9:4000' });
    expect(await queues(4)).toEqual([undefined, undefined, undefined, { length: 2, limit: 1 }]);
    proc.table('tcp', [{ port: 80, inode: 5 }]);
    expect(await queues(1)).toEqual([undefined]);
  });

  test('is not reported while new connections get in, however full it is', async () => {
    let port = 4000;
    answer({ '-l sport': LISTENER, sport: () => `ESTAB 0 0 192.0.2.1:80 192.0.2.9:${port++}` });
    expect(new Set(await queues(20))).toEqual(new Set([undefined]));
  });

  test('runs no program while its length moves', async () => {
    await scans(10, (index) => proc.table('tcp', [{ port: 80, inode: 5, queued: 1 + (index % 2) }]));
    expect(commands('ss -Hnt ')).toEqual([]);
  });

  test('is named as unread without ss', async () => {
    answer({ sport: new Error('ss is not installed') });
    expect((await scans(3))[2].unread).toEqual([{ part: 'socket-options', reason: 'ss is not installed' }]);
  });
});

test('short-lived TCP listeners are left out once they churn, unlike a lasting one or one on a fixed port', async () => {
  const specs = await scans(17, (index) => {
    const rows = [0, 1, 2].map((nth) => ({ port: 40000 + index * 3 + nth, inode: 100 + index * 3 + nth }));
    if (index >= 4) rows.push({ port: 8000, inode: 1 }, { port: 50000, inode: 2 });
    proc.start(10, { name: 'tests', sockets: rows.map(({ inode }) => inode) });
    proc.table('tcp', rows);
  });
  expect(specs.slice(2).map(({ listeners }) => listeners.map(({ port }) => port))).toEqual([
    ...[[], []],
    ...Array(12).fill([8000]),
    [8000, 50000],
  ]);
});

test('while they churn, one that lands on a catalog port shows only if it is still there in the next scan', async () => {
  const specs = await scans(8, (index) => {
    const rows = [0, 1, 2].map((nth) => ({ port: 40000 + index * 3 + nth, inode: 100 + index * 3 + nth }));
    if (index === 3) rows.push({ port: 50051, inode: 1 });
    if (index >= 5) rows.push({ port: 50051, inode: 2 }, { port: 10256, inode: 3 });
    proc.start(10, { name: 'tests', sockets: rows.map(({ inode }) => inode) });
    proc.table('tcp', rows);
  });
  const ports = specs.slice(3).map(({ listeners }) => listeners.map(({ port }) => port));
  expect(ports).toEqual([[], [], [10256], [10256, 50051], [10256, 50051]]);
});

test("a table that is slow to read rests, and a socket that closed meanwhile is not called the kernel's", async () => {
  await scan();
  proc.table('udp', [{ port: 8472, inode: 9 }]);
  // Each look at the clock takes 2 s, and so does each read.
  let now = performance.now();
  const slow = vi.spyOn(performance, 'now').mockImplementation(() => (now += 2000));
  const first = await scanner.scan();
  slow.mockImplementation(() => now - 15_000);
  const second = await scanner.scan();
  slow.mockImplementation(() => now + 60_000);
  const third = await scanner.scan();
  expect([first, second, third].map(({ listeners }) => listeners.map(({ kernel }) => kernel))).toEqual([
    [],
    [],
    [true],
  ]);
  slow.mockRestore();
});

test('before Linux 6.8, a process with an unlisted socket is a suspect while a component lacks a port', async () => {
  proc.write('sys/kernel/osrelease', '6.1.0-18-amd64\n');
  proc.write(
    'net/unix',
    'Num RefCount Protocol Flags Type St Inode Path\n0000: 00000002 00000000 00010000 0001 01 8 /run/a\n',
  );
  proc.start(20, { name: 'squatter', sockets: [7] });
  proc.start(21, { name: 'dbus', sockets: [8] });
  proc.start(22, { name: 'pod', sockets: [9], ownNetwork: true });
  expect(await scan()).toMatchObject({ bound: undefined, boundSuspects: undefined, unread: [] });
  proc.start(10, { name: 'kube-proxy' });
  expect((await scans(2))[1]).toMatchObject({ boundSuspects: [{ pid: 20 }], unread: [{ part: 'bound' }] });
  proc.remove('20/fd/3');
  expect((await scan()).boundSuspects).toEqual([]);
});

test("a WireGuard device has wg's port, or none and the reason", async () => {
  proc.table('udp', [{ port: 51820, inode: 9 }]);
  const link = '6: wg0: <POINTOPOINT,UP> mtu 1420\\    link/none \\    wireguard addrgenmode none\n';
  answer({ 'link show': link, wg: 'wg0\t51820\n' });
  expect((await scan()).tunnels).toEqual([{ name: 'wg0', kind: 'wireguard', port: 51820 }]);
  answer({ 'link show': link, wg: new Error('wg is not installed') });
  expect((await scans(6))[5]).toMatchObject({ tunnels: [{ port: undefined }], unread: [{ part: 'tunnels' }] });
});

describe('forwarding rules', () => {
  const REDIRECT = '-A PREROUTING -p tcp --dport 80 -j REDIRECT';

  test('are not asked for without NET_ADMIN', async () => {
    proc.write('self/status', 'CapEff:\t0000000000080004\n');
    const spec = await new Scanner(new Catalog(), proc.root, run).scan();
    expect([spec.forwarding, commands('nft')]).toEqual([undefined, []]);
    expect(spec.unread).toEqual([{ part: 'forwarding', reason: expect.stringContaining('NET_ADMIN') }]);
  });

  test('are partial without nft, and absent without any tool', async () => {
    answer({ nft: new Error('not installed') });
    expect((await scan()).forwarding).toBeUndefined();
    answer({ 'iptables-nft -t nat -S PREROUTING': REDIRECT, flowtables: new Error('nft is not installed') });
    expect((await scans(6))[5].forwarding).toMatchObject({ rules: [{ port: 80 }], partial: true });
  });

  test('keep their last state while a program hangs', async () => {
    const first = await scan();
    answer({ nft: () => new Promise(() => {}) });
    expect((await scans(14)).at(-1).forwarding).toEqual(first.forwarding);
    expect(commands('nft')).toHaveLength(2);
  });

  test.each([
    [REDIRECT, 0],
    [`# Table \`nat' contains incompatible base-chains, use 'nft' tool to list them.\n`, 1],
    [new Error("table `nat' is incompatible, use 'nft' tool."), 1],
  ])('are listed by nft only where iptables cannot show them all: %s', async (wholeTable, listings) => {
    answer({
      flowtables: 'table ip nat {\n}\ntable ip kube-proxy {\n}\n',
      '--json': '{"nftables": []}',
      '-S PREROUTING': REDIRECT,
      '-S OUTPUT': '',
      '-S': wholeTable,
    });
    expect((await scan()).forwarding).toEqual({ rules: [expect.objectContaining({ port: 80 })] });
    expect(commands('nft --json list table')).toHaveLength(listings);
  });

  test("of many pods are reread a few at a time, and kube-proxy's never", async () => {
    const pods = Array.from({ length: 12 }, (_, index) => `CNI-DN-${index}`);
    answer({
      flowtables: new Error('nft is not installed'),
      ip6tables: '',
      '-S PREROUTING': ['KUBE-SERVICES', ...pods].map((chain) => `-A PREROUTING -j ${chain}`).join('\n'),
      '-S CNI-DN': (command) => `-A ${command.at(-1)} -p tcp --dport 80 -j DNAT --to-destination 10.0.0.1`,
    });
    await scan();
    run.mockClear();
    expect((await scans(18)).map(({ forwarding }) => forwarding.rules.length)).toEqual(Array(18).fill(12));
    const read = commands('iptables-nft').map((line) => line.split(' ').at(-1));
    expect(read.filter((chain) => !/^(PREROUTING|OUTPUT)$/.test(chain))).toEqual(pods);
  });
});
