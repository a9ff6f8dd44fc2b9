import { expect, test } from 'vitest';
import { HEALTHY, kubeNode, live, service } from '@/lib/diagnosis/node.fixture';
import { rankResults, searchCluster } from './search';
import { FLEET, snapshotOf } from './snapshot.fixture';

const at = (name, address) => live(HEALTHY, { name, node: kubeNode({ name, addresses: [address] }) });
const snapshot = snapshotOf([...FLEET, at('far', '198.51.100.71'), at('near', '198.51.100.7')], [service(30080)]);
const first = async (query) => (await searchCluster('c', snapshot, query))[0];

test.each([
  ['8400', 'port', '/clusters/c/ports/tcp/8400'],
  ['udp/9', 'port', '/clusters/c/ports/udp/9'],
  ['10248-10250', 'range', '/clusters/c?port=10248-10250'],
  ['Problem', 'process', '/clusters/c?owner=node-problem-detector'],
  ['nightly', 'unit', '/clusters/c?owner=nightly.service'],
  ['ok-1', 'node', '/clusters/c/nodes/ok-1'],
  ['front', 'service', '/clusters/c?owner=shop%2Ffront'],
  ['198.51.100.7', 'address', '/clusters/c/nodes/near'],
])('search finds %s', async (query, type, url) => expect(await first(query)).toMatchObject({ type, url }));

test('a port number finds no address', async () => {
  expect((await searchCluster('c', snapshot, '198')).map(({ type }) => type)).toEqual(['port']);
});

test.each([
  ['9', 'not seen in use · no fresh data from 2 nodes'],
  ['8400', 'backupd on 1 node · no fresh data from 2 nodes'],
  ['kubelet', 'on 10 nodes · no fresh data from 1 of them'],
])('%s is answered with the nodes that cannot be seen', async (query, detail) => {
  expect((await first(query)).detail).toBe(detail);
});

test('the cluster in view comes first, and one that does not use the port last', async () => {
  const without = snapshotOf([live(HEALTHY)]);
  const all = Object.entries({ unused: without, other: snapshot, here: snapshot });
  const results = (await Promise.all(all.map(([name, each]) => searchCluster(name, each, '8400')))).flat();
  const order = (current) => rankResults(results, current).map(({ cluster }) => cluster);
  expect(order('here')).toEqual(['here', 'other', 'unused']);
  expect(order(undefined)).toEqual(['other', 'here', 'unused']);
});
