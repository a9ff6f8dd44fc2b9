import { describe, expect, test } from 'vitest';
import {
  catalog,
  FILTERED,
  inUnit,
  kubeNode,
  KUBELET,
  pod,
  proc,
  PROXY,
  service,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { describePorts } from '@/lib/model/binding';
import { describeOdd } from '@/lib/model/exposure';
import { policyOf, rulesText } from '@/lib/policy/policy.fixture';
import { fleetOf, node, pool } from '@/lib/views/pools.fixture';
import { exposure } from './exposure';

const app = proc('app', 90);
const statd = proc('rpc.statd', 92);
const report = (fleet, query = {}, sources = {}) =>
  exposure(fleet.rows ? fleet : fleetOf(fleet), query, { catalog, ...sources });
const brief = ({ ports }) =>
  ports.map((port) => [describePorts(port), port.owner, ...port.odd.map(describeOdd)].join(' '));
const USUAL = ['tcp/10250 kubelet', 'tcp/10256 kube-proxy'];

test('alike nodes have nothing that stands out, whatever their random ports and addresses', async () => {
  const result = await report([
    ...pool('a', 30, (n) => [
      socket(33_000 + 7 * n, statd),
      socket(`127.0.0.1:${40_000 + n}`, app),
      socket(`10.0.0.${n}:8080`, app),
    ]),
    ...pool('b', 3, (n) => (n === 1 ? [socket('udp 0.0.0.0:45000', app)] : [])),
  ]);
  expect(brief(result)).toEqual(['tcp/8080 app', ...USUAL, 'tcp/random rpc.statd', 'udp/random app']);
  expect(result.counts).toMatchObject({ total: 5, standOut: 0 });
  expect(result.ports[0]).toMatchObject({ addresses: ['private'], nodeCount: 30, pools: ['a'], via: 'socket' });
});

test('random ports fold by owner also where the range is 1024-65535', async () => {
  const sockets = (n) => [socket(2000 + 701 * n, statd), socket(8080, app), ...(n === 1 ? [socket(8081, app)] : [])];
  expect(brief(await report(pool('a', 8, sockets, { ephemeralRange: { from: 1024, to: 65535 } })))).toEqual([
    'tcp/8081 app Open on 1 of 8 nodes in a',
    'tcp/8080 app',
    ...USUAL,
    'tcp/random rpc.statd',
  ]);
});

describe('odd ones out', () => {
  const sockets = (n) => [
    ...(n <= 2 ? [socket(8080, app)] : []),
    ...(n === 7 ? [] : [socket(22, proc('sshd', 80))]),
    socket(n === 9 ? 9000 : `10.0.0.${n}:9000`, app),
    socket(80, n === 5 ? statd : app),
    ...(n % 2 ? [socket(443, app)] : []),
  ];
  const fleet = fleetOf(pool('a', 40, sockets));

  test('come first, both ways, and the rarest of them first', async () => {
    const result = await report(fleet);
    expect(brief(result)).toEqual([
      'tcp/22 sshd Closed on 1 of 40 nodes in a',
      'tcp/80 rpc.statd Open on 1 of 40 nodes in a',
      'tcp/9000 app On a wider address on 1 of 40 nodes in a',
      'tcp/8080 app Open on 2 of 40 nodes in a',
      'tcp/80 app',
      'tcp/443 app',
      ...USUAL,
    ]);
    expect(result.ports.slice(0, 4).map(({ odd }) => odd[0].nodes)).toEqual([
      ['a-7'],
      ['a-5'],
      ['a-9'],
      ['a-1', 'a-2'],
    ]);
  });

  test('are still counted among their whole pool under a filter', async () => {
    expect(brief(await report(fleet, { node: 'a-7', port: '1-100' }))).toEqual([
      'tcp/22 sshd Closed on 1 of 40 nodes in a',
      'tcp/80 app',
    ]);
    expect(brief(await report(fleet, { owner: 'STATD' }))).toEqual(['tcp/80 rpc.statd Open on 1 of 40 nodes in a']);
  });

  test('lists are cut, and counts are not', async () => {
    const { ports, counts } = await report(fleet, { names: 2, limit: 1 });
    expect([ports, counts.total]).toMatchObject([[{ nodes: ['a-1', 'a-2'], nodeCount: 39 }], 8]);
  });

  test('a node that is out of sight has closed nothing', async () => {
    const result = await report([
      ...pool('a', 8, () => [socket(22, app)]),
      node('a-9', [], { sight: 'stale', heardAt: '2026-03-02T08:00:00.000Z' }),
      node('a-10', [], { sight: 'no-agent', spec: undefined }),
      node('a-11', [], { sight: 'capture', complete: FILTERED }),
    ]);
    expect(result).toMatchObject({ counts: { odd: 0 }, unseen: { nodes: ['a-9', 'a-10', 'a-11'] } });
  });
});

test('a dangerous port comes first even on every node, and not at all on loopback', async () => {
  const result = await report(
    pool('a', 4, (n) => [
      socket(10255, KUBELET),
      socket('127.0.0.1:9229', app),
      socket(5678, proc('http-echo', 7)),
      ...(n === 1 ? [socket('10.0.0.1:2375', proc('dockerd', 8)), socket(40000, proc('dlv', 9)), socket(81, app)] : []),
    ]),
  );
  expect(result.ports.map(({ port, danger }) => (danger ? `${port}!` : port))).toEqual([
    '2375!',
    '40000!',
    '10255!',
    81,
    5678,
    10250,
    10256,
  ]);
});

test('a forward is listed once, whoever holds a socket for it', async () => {
  const pods = [pod('web', [8443, { port: 9000, hostIP: '127.0.0.1' }], { hostNetwork: false })];
  const views = pool('a', 2, () => [socket(8443, proc('crio', 5)), socket(30080, PROXY)], { pods });
  const { ports } = await report(fleetOf([...views, node('b-1')], [service(30080)]), { port: '8443,9000,30080' });
  expect(ports).toMatchObject([
    { port: 8443, owner: 'web', via: 'host-port', nodeCount: 2 },
    { port: 30080, owner: 'shop/front', via: 'node-port', nodeCount: 3 },
  ]);
});

test("the policy's verdict names the worst case and its nodes", async () => {
  const zoned = (name, zone, sockets) =>
    node(name, sockets, { node: kubeNode({ name, labels: { agentpool: 'a', zone } }) });
  const sockets = (n) => [
    socket(80, proc('app', 90, inUnit('app.service'))),
    socket(25, app),
    socket(40_000 + n, statd),
  ];
  const policy = policyOf(
    rulesText(
      'owner: kubelet, ports: 10250, reason: The API server calls it',
      'ports: 10256, exposure: private',
      'owner: app.service, ports: 80, nodes: zone=x',
      'owner: rpc.statd, ports: ephemeral',
      'owner: postfix, ports: 25',
      'owner: shop/front, ports: 30000-32767',
    ),
  );
  const fleet = fleetOf(
    ['x', 'x', 'y'].map((zone, n) => zoned(`a-${n}`, zone, sockets(n))),
    [service(30080)],
  );
  const { ports, counts } = await report(fleet, {}, { policy });
  expect(ports.map(({ port, policy }) => `${port} ${policy?.verdict} ${policy?.nodes}`)).toEqual([
    '25 wrong-owner a-0,a-1,a-2',
    '80 new-port a-2',
    '10256 wider-address a-0,a-1,a-2',
    '10250 allowed a-0,a-1,a-2',
    '30080 allowed a-0,a-1,a-2',
    '0 allowed a-0,a-1,a-2',
  ]);
  expect([counts.againstPolicy, ports[3].policy?.reason]).toEqual([3, 'The API server calls it']);
  expect((await report(fleet)).ports.filter(({ policy }) => policy)).toEqual([]);
});
