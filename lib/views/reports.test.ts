import { expect, test } from 'vitest';
import { catalog, HEALTHY, live, pod, proc, PROXY, service } from '@/lib/diagnosis/node.fixture';
import { inventory } from './inventory';
import { nodeReports } from './node-report';
import { portReport } from './port-report';
import { select } from './selection';
import { FLEET, snapshotOf } from './snapshot.fixture';

const snapshot = snapshotOf(FLEET, [service(30080)]);
const onPort = (port) => portReport(snapshot, { protocol: 'tcp', port }, {}, catalog);

test('a node is compared with the commonest healthy peer', async () => {
  const [taken, bare] = await nodeReports(snapshot, ['taken', 'bare', 'absent'], catalog);
  expect(taken.peer).toEqual({
    name: 'ok-1',
    differences: [
      {
        protocol: 'tcp',
        port: 10256,
        here: ['node-problem-detector'],
        there: ['kube-proxy'],
        fault: 'conflict',
        loopback: 'here',
      },
    ],
  });
  expect(bare.peer).toBeUndefined();
});

test('a node that runs kube-proxy twice differs from its peer, though the same program holds each port', async () => {
  const twice = live(HEALTHY, { name: 'twice', instances: [PROXY, proc('kube-proxy', 777)] });
  const [{ peer }] = await nodeReports(snapshotOf([...FLEET, twice]), ['twice'], catalog);
  expect(peer.differences).toMatchObject(
    [10249, 10256].map((port) => ({ port, here: ['kube-proxy'], fault: 'duplicate' })),
  );
});

test("a port's odd holders come first, and unseen nodes are never free", async () => {
  const { holders } = await onPort(10256);
  expect(holders.map(({ owner, binding, odd, nodes }) => [owner, binding, odd, nodes.length])).toEqual([
    ['node-problem-detector', 'loopback', true, 1],
    ['kube-proxy', 'exposed', false, 1],
    ['kube-proxy', 'exposed', false, 6],
  ]);
  const backup = await onPort(8400);
  expect(backup).toMatchObject({
    holders: [{ owner: 'backupd', runsIn: 'nightly.service' }],
    unknown: ['bare', 'silent'],
  });
  expect(backup.free).toHaveLength(6);
});

test('a NodePort is free nowhere', async () => {
  const forwarded = { binding: 'unbound', declaredBy: ['Service shop/front'], odd: false };
  expect(await onPort(30080)).toMatchObject({
    free: [],
    holders: [
      { ...forwarded, unseen: true, nodes: ['bare', 'silent'] },
      { ...forwarded, unseen: undefined },
    ],
  });
});

test('a declared port is not known to be unbound where sockets are out of sight, and no node is odd beside those', async () => {
  const declaring = (name, rest) => live([], { name, pods: [pod('relay', [7000])], ...rest });
  const dark = [1, 2, 3, 4].map((n) => declaring(`dark-${n}`, { sight: 'no-agent', spec: undefined }));
  const port = { protocol: 'tcp', port: 7000 };
  expect((await portReport(snapshotOf([declaring('seen'), ...dark]), port, {}, catalog)).holders).toMatchObject([
    { state: 'declared', unseen: undefined, odd: false, nodes: ['seen'] },
    { state: 'declared', unseen: true, odd: false, nodes: dark.map(({ name }) => name) },
  ]);
});

test('the inventory has a row for each socket and forwarded port', async () => {
  const rows = [
    ...inventory(await select(snapshot, { node: 'backup', port: '8400,30080' }), await snapshot.views(), catalog),
  ];
  expect(rows).toMatchObject([
    { node: 'backup', port: 8400, address: '::', owner: 'backupd', pids: [90], unit: 'nightly.service' },
    { node: 'backup', port: 30080, state: 'forwarded', owner: 'shop/front' },
  ]);
});
