import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Catalog } from '@/lib/catalog/catalog';
import { socketTableSpecSchema } from '@/lib/model/socket-table';
import { describePortHolder } from './port-holder';
import { ProcTree, statLine } from './proc-tree.fixture';
import { Scanner } from './scanner';

let proc, scanner;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  proc = new ProcTree();
  scanner = new Scanner(new Catalog(), proc.root, async () => '');
});
afterEach(() => {
  vi.useRealTimers();
  scanner.close();
  proc.remove();
});

function scan(afterMs = 5000) {
  vi.advanceTimersByTime(afterMs);
  return scanner.scan();
}
const owners = async () => (await scan()).listeners.map((socket) => socket.owners.map(({ pid }) => pid));
const ports = async () => (await scan()).listeners.map(({ port }) => port);

describe('owners', () => {
  beforeEach(() => {
    proc.table('tcp', [{ port: 80, inode: 5 }]);
    proc.start(10, { name: 'web', sockets: [5] });
  });

  test('are described in full', async () => {
    const spec = socketTableSpecSchema.parse(await scan());
    expect(spec).toMatchObject({ localhost: ['127.0.0.1'], ephemeralRange: { from: 32768, to: 60999 }, unread: [] });
    expect(spec.listeners[0].owners).toEqual([
      {
        pid: 10,
        name: 'web',
        ppid: 1,
        exe: '/usr/bin/web',
        uid: 33,
        startedAt: '2023-11-14T22:13:20.100Z',
        cgroup: '/system.slice/a.service',
      },
    ]);
  });

  test('follow a later fork, a passed descriptor, a moved one and a closed one', async () => {
    proc.start(20, { name: 'other' });
    expect(await owners()).toEqual([[10]]);
    proc.start(11, { name: 'web', ppid: 10, sockets: [5] });
    expect(await owners()).toEqual([[10, 11]]);
    proc.open(20, 9, 5);
    expect(await owners()).toEqual([[10, 11, 20]]);
    proc.remove('10/fd/3');
    proc.open(10, 8, 5);
    proc.remove('11/fd/3');
    expect(await owners()).toEqual([[10, 20]]);
  });

  test('are not inherited with a pid, and take their new name after exec', async () => {
    proc.start(11, { name: 'web', ppid: 10, sockets: [5] });
    await scan();
    proc.start(10, { name: 'unrelated', startTicks: 500 });
    proc.start(11, { name: 'renamed', sockets: [5] });
    expect((await scan()).listeners[0].owners).toMatchObject([{ pid: 11, name: 'renamed' }]);
  });

  test("of a new socket include the holder's family at once, among too many descriptors to sweep", async () => {
    proc.start(2, { name: 'busy', sockets: Array.from({ length: 1500 }, (_, index) => 1000 + index) });
    proc.start(30, { name: 'master' });
    for (const pid of [31, 32]) proc.start(pid, { name: 'worker', ppid: 30 });
    await scan();
    proc.table('tcp', [
      { port: 80, inode: 5 },
      { port: 81, inode: 6 },
    ]);
    for (const pid of [1, 30, 31, 32]) proc.open(pid, 3, 6);
    expect(await owners()).toEqual([[10], [1, 30, 31, 32]]);
  });

  test("none means the kernel's only where every process is visible", async () => {
    proc.table('udp', [{ port: 8472, inode: 9 }]);
    expect((await scan()).listeners[1]).toMatchObject({ owners: [], kernel: true });
    proc.remove(1);
    const { listeners, unread } = await scan();
    expect(listeners[1].kernel).toBeUndefined();
    expect(unread.map(({ part }) => part)).toEqual(['localhost', 'owners', 'processes']);
  });

  test("none is not the kernel's in a container whose init started the agent", async () => {
    proc.table('udp', [{ port: 8472, inode: 9 }]);
    proc.start(1, { name: 'tini', ppid: 0 });
    proc.start(process.pid, { name: 'node', ppid: 10 });
    expect((await scan()).listeners[1].kernel).toBe(true);
    proc.start(process.pid, { name: 'node', ppid: 1 });
    const { listeners, unread } = await scan();
    expect(listeners[1].kernel).toBeUndefined();
    expect(unread).toContainEqual({ part: 'owners', reason: expect.stringContaining('PID namespace') });
  });

  test('of a socket that is closing are not said to be the kernel', async () => {
    await scan();
    proc.remove(10);
    expect(await ports()).toEqual([]);
    proc.table('tcp', []);
    expect(await ports()).toEqual([]);
  });

  test('are named for a terminal without their workers or control characters', async () => {
    proc.start(10, { name: 'web\x1b[2J', sockets: [5] });
    proc.start(11, { name: 'worker', ppid: 10, sockets: [5] });
    expect(await describePortHolder(80, proc.root)).toBe('web?[2J (pid 10)');
    expect(await describePortHolder(81, proc.root)).toBeUndefined();
  });
});

describe('among more processes than one scan rereads', () => {
  // Their turn comes in the fourth scan, after the others'.
  const [PARENT, OWNER, COMPONENT] = [709, 712, 715];
  beforeEach(async () => {
    for (let pid = 100; pid < 420; pid++) proc.write(`${pid}/stat`, statLine(pid, { name: 'sleep' }));
    proc.table('tcp', [{ port: 80, inode: 5 }]);
    proc.start(PARENT, { name: 'runner' });
    proc.start(OWNER, { name: 'web', ppid: PARENT, sockets: [5] });
    proc.start(COMPONENT, { name: 'kube-proxy' });
    await scan();
  });
  const owner = async () => (await scan()).listeners[0].owners[0];

  test('an orphan has its new parent at once', async () => {
    proc.remove(PARENT);
    proc.write(`${OWNER}/stat`, statLine(OWNER, { name: 'web' }));
    expect(await owner()).toMatchObject({ ppid: 1 });
  });

  test("a new listener's owner is read anew", async () => {
    proc.start(OWNER, { name: 'successor', startTicks: 900, sockets: [6] });
    proc.table('tcp', [{ port: 80, inode: 6 }]);
    expect(await owner()).toMatchObject({ name: 'successor' });
  });

  test("any other change in an owner shows in the owner's turn", async () => {
    proc.write(`${OWNER}/status`, 'Uid:\t0\t99\t0\t0\n');
    expect([await owner(), await owner(), await owner()].map(({ uid }) => uid)).toEqual([33, 33, 99]);
  });

  test('an instance that dies goes at once, and a second one shows in two scans', async () => {
    const pids = async () => (await scan()).instances.map(({ pid }) => pid);
    proc.start(COMPONENT, { name: 'kube-proxy', state: 'Z' });
    proc.start(800, { name: 'kube-proxy' });
    expect([await pids(), await pids()]).toEqual([[], [800]]);
  });

  describe('where the kernel tells its last pid', () => {
    const pids = async () => (await scan()).instances.map(({ pid }) => pid);
    beforeEach(async () => {
      proc.lastPid(800);
      await scan();
      await scan();
    });

    test('a process is found by its pid, also if its folder comes late, but a thread is none', async () => {
      proc.start(801, { name: 'kube-proxy' });
      proc.start(802, { name: 'kube-proxy' });
      proc.write('802/status', 'Name:\tx\nTgid:\t801\n');
      proc.lastPid(805);
      await scan();
      proc.start(805, { name: 'kube-proxy' });
      expect([await pids(), await pids()]).toEqual([
        [COMPONENT, 801],
        [COMPONENT, 801, 805],
      ]);
    });

    test('one is found at once after pids wrap around', async () => {
      proc.start(50, { name: 'kube-proxy' });
      proc.lastPid(50);
      await scan();
      expect(await pids()).toEqual([50, COMPONENT]);
    });

    test('one whose pid is out of order is found by the next listing', async () => {
      proc.start(50, { name: 'kube-proxy' });
      for (let count = 4; count <= 12; count++) expect(await pids()).toEqual([COMPONENT]);
      await scan();
      expect(await pids()).toEqual([50, COMPONENT]);
    });
  });
});

describe('listeners', () => {
  test('a repeated row counts once, a skipped one stays, and a closed one goes at once', async () => {
    const row = { port: 80, inode: 5 };
    proc.start(10, { name: 'web', sockets: [5] });
    proc.table('tcp', [row, row]);
    expect(await ports()).toEqual([80]);
    proc.table('tcp', []);
    expect(await ports()).toEqual([80]);
    proc.remove(10);
    expect(await ports()).toEqual([]);
  });

  test.each([
    ['TCP6: inuse 0\nUDP6: inuse 3\n', []],
    ['TCP6: inuse 1\nUDP6: inuse 0\n', [80]],
    ['', [80]],
  ])('the IPv6 table is read unless the kernel counts no socket in it: %j', async (counts, expected) => {
    const any = '0'.repeat(32);
    proc.start(10, { name: 'web', sockets: [5] });
    proc.write('net/tcp6', `sl local_address\n0: ${any}:0050 ${any}:0000 0A 0:0 0:0 0 0 0 5\n`);
    proc.write('net/sockstat6', counts);
    expect(await ports()).toEqual(expected);
  });

  test('a socket that is kept open but listens no more goes in the end', async () => {
    proc.start(10, { name: 'web', sockets: [5] });
    proc.table('tcp', [{ port: 80, inode: 5 }]);
    await scan();
    proc.table('tcp', []);
    expect([await ports(), await ports(), await ports()]).toEqual([[80], [80], []]);
  });

  test('a UDP socket must last, unless its port is in the catalog', async () => {
    await scan();
    proc.start(10, { name: 'resolver', sockets: [53, 5353, 40000] });
    proc.table(
      'udp',
      [53, 5353, 40000].map((port) => ({ port, inode: port })),
    );
    const seen = [await ports(), await ports(), await ports(), await ports()];
    expect(seen).toEqual([[53], [53], [53, 5353], [53, 5353, 40000]]);
  });

  test('catalog ports are cut last, and the rest is counted', async () => {
    proc.table(
      'tcp',
      Array.from({ length: 1200 }, (_, index) => ({ port: 2500 + index, inode: 1 + index })).concat({
        port: 61678,
        inode: 9999,
      }),
    );
    const { listeners, omitted } = await scan();
    expect(listeners.at(-1).port).toBe(61678);
    expect([listeners.length, omitted]).toEqual([1000, { listeners: 201 }]);
  });

  test('one broken table is named, and with none readable the scan fails', async () => {
    proc.write('net/udp', 'garbage\n');
    expect((await scan()).unread).toEqual([{ part: 'udp', reason: 'a row has an unknown layout: garbage' }]);
    proc.remove('net/tcp');
    await expect(scan()).rejects.toThrow(/Cannot read the socket tables/);
  });
});

describe('instances', () => {
  const pids = async () => (await scan()).instances.map(({ pid }) => pid);

  test("need no socket, but must be alive and in the host's network namespace", async () => {
    proc.start(10, { name: 'kube-proxy' });
    proc.start(11, { name: 'kube-proxy', state: 'Z' });
    proc.start(12, { name: 'kube-proxy', ownNetwork: true });
    proc.start(13, { name: 'node-problem-de' });
    proc.start(14, { name: 'bash' });
    expect(await pids()).toEqual([10, 13]);
    proc.start(14, { name: 'kubelet' });
    expect(await pids()).toEqual([10, 13, 14]);
  });

  test('a fleeting one, such as an exec probe, is left out', async () => {
    await scan();
    proc.start(10, { name: 'calico-node' });
    expect([await pids(), await pids()]).toEqual([[], [10]]);
  });
});

describe('outbound sockets', () => {
  const outbound = async (afterMs = 60_000) =>
    (await scan(afterMs)).outbound.map(({ port, state, owners }) => [port, state, owners[0]?.name]);
  beforeEach(() => {
    proc.start(20, { name: 'curl', sockets: [7] });
    proc.table('tcp', [
      { port: 10256, inode: 7, state: '01' },
      { port: 10249, inode: 0, state: '06' },
    ]);
  });
  const both = [
    [10249, 'time-wait', undefined],
    [10256, 'established', 'curl'],
  ];

  test('are sought while a component lacks the port, also between its crashes', async () => {
    expect(await outbound()).toEqual([]);
    proc.start(10, { name: 'kube-proxy' });
    expect(await outbound()).toEqual(both);
    proc.remove(10);
    expect(await outbound()).toEqual(both);
    expect(await outbound(16 * 60_000)).toEqual([]);
  });

  test('are sought for a component never seen, if the kernel gives out its port', async () => {
    proc.write('sys/net/ipv4/ip_local_port_range', '1024\t65000\n');
    expect(await outbound()).toEqual(both);
  });

  test('are sought on an optional port that the kernel gives out, once it has been in use', async () => {
    const taken = [{ port: 50051, inode: 7, state: '01' }];
    proc.start(10, { name: 'aws-k8s-agent', sockets: [8] });
    proc.table('tcp', taken);
    expect(await outbound()).toEqual([]);
    proc.table('tcp', [{ port: 50051, inode: 8 }]);
    await outbound();
    proc.remove(10);
    proc.table('tcp', taken);
    expect(await outbound()).toEqual([[50051, 'established', 'curl']]);
  });

  test('include a connected UDP socket that lasts on a fixed port', async () => {
    await scan();
    const connected = (port, inode) => ({ port, inode, state: '01' });
    proc.start(30, { name: 'syslogd', sockets: [31, 32, 33, 34] });
    proc.table('udp', [connected(5140, 31), connected(40000, 32), connected(4433, 33), { port: 4433, inode: 34 }]);
    expect([await outbound(), await outbound()]).toEqual([[], []]);
    expect(await outbound()).toEqual([[5140, 'established', 'syslogd']]);
    proc.table('udp', []);
    expect(await outbound()).toEqual([]);
  });

  test('are not read again at once', async () => {
    proc.start(10, { name: 'kube-proxy' });
    await outbound();
    proc.table('tcp', []);
    expect(await outbound(0)).toEqual(both);
    expect(await outbound()).toEqual([]);
  });

  test('are not the remains of connections that a closed listener accepted', async () => {
    proc.start(10, { name: 'kube-proxy', sockets: [8] });
    proc.table('tcp', [{ port: 10249, inode: 8 }]);
    await scan();
    proc.remove(10);
    proc.table('tcp', [{ port: 10249, inode: 0, state: '06' }]);
    expect(await outbound()).toEqual([]);
  });
});
