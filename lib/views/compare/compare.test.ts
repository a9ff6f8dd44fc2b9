import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  catalog,
  FILTERED,
  inPod,
  live,
  pasted,
  pod,
  proc,
  PROXY,
  service,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { sawEverything } from '@/lib/model/compare';
import { fleetOf, node, pool } from '@/lib/views/pools.fixture';
import { compare } from './compare';

const sideOf = (side, rest) => ({
  cluster: 'c',
  snapshot: side.rows ? side : fleetOf([side].flat()),
  captured: false,
  ...rest,
});
const compared = (before, after, beforeChoice = {}, afterChoice = {}, options = {}) =>
  compare(sideOf(before, beforeChoice), sideOf(after, afterChoice), { catalog, ...options });
const brief = ({ changes }) =>
  changes.map(({ change, protocol, port, nodes }) => `${change} ${protocol}/${port} ${nodes}`);
const changes = async (...sides: Parameters<typeof compared>) => brief(await compared(...sides));
const onOneNode = (before, after, rest?) => changes(node('a-1', before, rest), node('a-1', after, rest));

const app = proc('app', 90);
const other = proc('other', 91);
const statd = proc('rpc.statd', 92);
const WIDE_RANGE = { ephemeralRange: { from: 1024, to: 65535 } };

describe('one node at two moments', () => {
  test.each([
    ['opened', [], [socket(8080, app)]],
    ['closed', [socket('127.0.0.1:8080', app)], []],
    ['owner', [socket(8080, app)], [socket(8080, other)]],
    ['owner', [socket('10.0.0.1:8080', app)], [socket('10.0.0.1:8080', app), socket('10.0.0.2:8080', other)]],
    ['address', [socket('127.0.0.1:8080', app)], [socket('0.0.0.0:8080', app)]],
    ['address', [socket('10.0.0.1:8080', app)], [socket('0.0.0.0:8080', app)]],
    ['address', [socket('10.0.0.1:8080', app)], [socket('203.0.113.1:8080', app)]],
    ['address', [socket('0.0.0.0:8080', app)], [socket(8080, app)]],
  ])('%s', async (change, before, after) => expect(await onOneNode(before, after)).toEqual([`${change} tcp/8080 a-1`]));

  test.each([
    ['a restart', [socket(8080, app)], [socket(8080, proc('app', 900), proc('app', 901))]],
    ['a new random port', [socket(40001, statd)], [socket(51234, statd), socket('udp 0.0.0.0:41000', statd)]],
    ['a client socket', [], [socket('udp 0.0.0.0:41000', app)]],
    ['a random port that lands on a known number', [socket('127.0.0.1:40001', app)], [socket('127.0.0.1:50051', app)]],
    ['another address from DHCP', [socket('10.0.0.1:8080', app)], [socket('10.0.0.7:8080', app)]],
    ['one socket for both families', [socket('0.0.0.0:22', app), socket(22, app)], [socket(22, app)]],
    ['an owner that could not be read', [socket(8080, app)], [socket(8080)]],
    ['a name that lsof cut', [socket(8080, proc('backup-server', 9))], [socket(8080, proc('backup-se', 9))]],
    ['socket activation', [socket(22, proc('systemd', 1))], [socket(22, proc('systemd', 1), proc('sshd', 80))]],
  ])('%s is no change', async (_, before, after) => expect(await onOneNode(before, after)).toEqual([]));

  test('a program that gains random ports beyond loopback is named, and is no change', async () => {
    const result = await compared(node('a-1'), node('a-1', [socket(40001, statd), socket('127.0.0.1:40002', app)]));
    expect(result).toMatchObject({
      changes: [],
      randomPorts: [{ change: 'opened', after: { owners: ['rpc.statd'] } }],
    });
  });

  test('random ports are told by their owner, however its name was cut', async () => {
    const named = (name, port) => node('a-1', [socket(port, proc(name, 9))]);
    expect((await compared(named('backup-server-d', 40001), named('backup-se', 40002))).randomPorts).toEqual([]);
  });

  test('a debugger counts on any port, and comes first', async () => {
    const result = await compared(node('a-1'), node('a-1', [socket(80, app), socket(40000, proc('dlv', 7))]));
    expect(result.changes).toMatchObject([{ port: 40000, danger: expect.stringContaining('debugger') }, { port: 80 }]);
  });

  test('with a range of 1024-65535, a new server counts and a port that moved does not', async () => {
    expect(await onOneNode([socket(12345, statd)], [socket(41000, statd), socket(8080, app)], WIDE_RANGE)).toEqual([
      'opened tcp/8080 a-1',
    ]);
  });

  test('one program in another workload is another owner', async () => {
    const running = (workload) => {
      const own = pod(workload, []);
      return node('a-1', [socket(8080, proc('java', 9, inPod(own)))], { pods: [own] });
    };
    expect((await compared(running('shop'), running('billing'))).changes).toMatchObject([
      { change: 'owner', before: { runsIn: 'apps/shop' }, after: { runsIn: 'apps/billing' } },
    ]);
  });
});

describe('forwards', () => {
  const pods = [pod('web', [8443], { hostNetwork: false })];

  test("a hostPort opens its port, and a runtime's socket for it changes nothing", async () => {
    expect(await changes(node('a-1'), node('a-1', [], { pods }))).toEqual(['opened tcp/8443 a-1']);
    expect(await changes(node('a-1', [socket(8443, proc('crio', 5))], { pods }), node('a-1', [], { pods }))).toEqual(
      [],
    );
  });

  test('a NodePort opens on every node, whether or not kube-proxy holds a socket for it', async () => {
    const old = fleetOf(
      pool('a', 2, () => [socket(30080, PROXY)]),
      [service(30080)],
    );
    expect(await changes(fleetOf(pool('a', 2)), old)).toEqual(['opened tcp/30080 a-1,a-2']);
    expect(await changes(old, fleetOf(pool('a', 2), [service(30080)]))).toEqual([]);
  });

  test('a capture without pods or Services closes neither', async () => {
    const full = fleetOf([node('a-1', [], { pods })], [service(30080)]);
    const result = await compared(full, node('a-1', [], { sight: 'capture' }));
    expect(result).toMatchObject({
      changes: [],
      notes: [/hostPorts/, /NodePorts/].map((text) => expect.stringMatching(text)),
    });
  });
});

describe('a fleet at two moments', () => {
  const serving = () => [socket(8080, app)];

  test('folds a change across nodes and pools, and counts more than it names', async () => {
    const after = [
      ...pool('b', 1, serving),
      ...pool('a', 11, (n) => (n === 3 ? [] : [socket(`10.0.0.${n}:8080`, app), socket(8080, app)])),
    ];
    const result = await compared([...pool('a', 11), ...pool('b', 1)], after, {}, {}, { names: 3 });
    expect(result.changes).toMatchObject([{ change: 'opened', nodeCount: 11, nodes: ['a-1', 'a-2', 'a-4'] }]);
  });

  test('a high port with one number on many nodes is not random', async () => {
    const after = pool('a', 3, (n) => [socket('udp 0.0.0.0:41641', app), socket(40000 + n, statd)]);
    expect(await changes(pool('a', 3), after)).toEqual(['opened udp/41641 a-1,a-2,a-3']);
  });

  test.each([
    ['is silent', { sight: 'stale', heardAt: '2026-03-02T08:00:00.000Z' }],
    ['has no agent', { sight: 'no-agent', spec: undefined }],
    ['is listed in part', { sight: 'capture', complete: FILTERED }],
  ])('a node that %s neither closes nor opens a port', async (_, rest) => {
    const sides = [pool('a', 2, serving), [node('a-1', serving()), node('a-2', [], rest)]];
    for (const [before, after] of [sides, sides.toReversed()]) {
      const result = await compared(before, after);
      expect(result).toMatchObject({ changes: [], unseen: [{ nodes: ['a-2'] }] });
      expect(sawEverything(result)).toBe(false);
    }
  });

  test('a node that left closes nothing, and is unseen only if a capture lacks it', async () => {
    const before = pool('a', 2, (n) => (n === 2 ? serving() : []));
    expect(await compared(before, node('a-1'))).toMatchObject({ changes: [], unseen: [], left: { nodes: ['a-2'] } });
    expect(await compared(before, node('a-1'), {}, { captured: true })).toMatchObject({
      changes: [],
      unseen: [{ nodes: ['a-2'] }],
    });
  });

  test('a new node is compared with its own pool', async () => {
    const before = [...pool('a', 4, (n) => [socket(111, statd), ...(n === 1 ? serving() : [])]), ...pool('b', 9)];
    const joined = [node('a-5', [socket(111, statd), ...serving()]), node('a-6', [socket(25, other)]), node('c-1')];
    const result = await compared(before, [...before, ...joined]);
    expect(brief(result)).toEqual(['opened tcp/25 a-6', 'closed tcp/111 a-6']);
    expect(result.unseen).toMatchObject([{ nodes: ['c-1'] }]);
  });

  test('a pool that replaces another is compared with it', async () => {
    const kept = pool('db', 2, () => [socket(5432, other)]);
    const result = await compared(
      [...kept, ...pool('blue', 3)],
      [...kept, ...pool('green', 2, serving)],
      {},
      { captured: true },
    );
    expect([brief(result), result.unseen]).toEqual([['opened tcp/8080 green-1,green-2'], []]);
  });

  test('rows that release 0.1 stored give the same', async () => {
    const before = fleetOf([node('a-1', [socket('10.0.0.1:8080', app)])]);
    const stored = { ...before, rows: before.rows.map(({ users, ...row }) => row) };
    expect(await changes(stored, node('a-1', serving()))).toEqual(['address tcp/8080 a-1']);
  });

  test('restarts, reboots and replacements of every node are never a change', () =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 12 }),
        fc.integer({ min: 1, max: 9000 }),
        fc.boolean(),
        fc.constantFrom({}, WIDE_RANGE),
        async (size, seed, renamed, range) => {
          const low = 'ephemeralRange' in range ? 13_000 : 33_000;
          const fleet = (name, shift) =>
            pool(
              name,
              size,
              (n) => [
                socket(`10.0.${shift % 200}.${n}:8080`, proc('app', 100 + shift)),
                socket(low + ((shift * 31 + n * 977) % 27_000), statd),
                socket(`127.0.0.1:${low + ((shift * 17 + n * 1409 + 5) % 27_000)}`, proc('containerd', 70 + shift)),
              ],
              range,
            );
          expect(await changes(fleet('a', 0), fleet(renamed ? 'b' : 'a', seed))).toEqual([]);
        },
      ),
      { seed: 18, numRuns: 15 },
    ));
});

describe('other nodes at one moment', () => {
  const fleet = fleetOf([
    ...pool('a', 8, (n) => [
      socket(111, statd),
      socket(80, app),
      ...(n === 1 ? [socket(25, other)] : []),
      ...(n < 3 ? [socket(443, app)] : []),
    ]),
    ...pool('b', 8, (n) => [socket(80, other), ...(n > 5 ? [socket(443, app)] : [])]),
  ]);

  test('two nodes', async () => {
    expect(await changes(fleet, fleet, { node: 'a-3' }, { node: 'b-8' })).toEqual([
      'opened tcp/443 b-8',
      'owner tcp/80 b-8',
      'closed tcp/111 b-8',
    ]);
  });

  test('two pools differ in the same ports from either side', async () => {
    const there = await compared(fleet, fleet, { pool: 'a' }, { pool: 'b' });
    const back = await compared(fleet, fleet, { pool: 'b' }, { pool: 'a' });
    const summary = ({ changes }) => changes.map(({ change, port, nodeCount }) => `${change} ${port} ${nodeCount}`);
    expect(summary(there)).toEqual(['owner 80 8', 'closed 25 1', 'closed 111 8']);
    expect(there.changes[1]).toMatchObject({ nodes: ['a-1'], onBeforeSide: true });
    expect(summary(back)).toEqual(['opened 25 1', 'opened 111 8', 'owner 80 8']);
  });

  test('a stray that spreads to a whole pool has opened', async () => {
    const before = pool('a', 8, (n) => (n === 1 ? [socket(25, other)] : []));
    expect(
      await changes(
        before,
        pool('b', 2, () => [socket(25, other)]),
      ),
    ).toEqual(['opened tcp/25 b-1,b-2']);
  });

  test('a node against its pool is against the rest of it', async () => {
    expect(await changes(fleet, fleet, { pool: 'a' }, { node: 'a-1' })).toContain('opened tcp/25 a-1');
  });

  test('an unknown node or pool is refused by name', async () => {
    await expect(compared(fleet, fleet, { node: 'z' })).rejects.toThrow('c has no node named "z".');
    await expect(compared(fleet, fleet, {}, { pool: 'z' })).rejects.toThrow('Its pools are: a, b.');
  });
});

test('two listings of TCP alone are compared as that, and filtered ones by what they show', async () => {
  const tcpOnly = () => pasted([socket(22, app)], { complete: { ...FILTERED, tcp: true } });
  expect(await compared(tcpOnly(), tcpOnly())).toMatchObject({ unseen: [], notes: [expect.stringContaining('UDP')] });
  expect((await compared(live([socket(22, app)]), tcpOnly())).unseen).toHaveLength(1);
  const filtered = (...sockets) => pasted(sockets, { complete: FILTERED });
  expect(await changes(filtered(socket(22, app), socket(80, app)), filtered(socket(22, other)))).toEqual([
    'owner tcp/22 node',
  ]);
});
