import { expect, test } from 'vitest';
import { HEALTHY, kubeNode, live } from '@/lib/diagnosis/node.fixture';
import { npd } from '@/lib/history/recording/node-changes.fixture';
import { searchCluster } from './search';
import { selectRows } from './selection';
import { snapshotOf } from './snapshot.fixture';

const node = (name, kernelVersion, tag) =>
  live(HEALTHY, {
    name,
    node: kubeNode({
      name,
      kernelVersion,
      providerId: `aws:///a/i-0abc${name.slice(4)}f`,
      bootId: `10256f-${name.length}`,
    }),
    pods: [npd(tag, { revision: `7c9d8b${tag.at(-1)}` })],
  });
const snapshot = snapshotOf([
  node('web-1', '6.8.0-1', 'v0.8.21'),
  node('web-2', '6.8.0-1', 'v0.8.21'),
  node('web-10', '6.8.0-10', 'v0.8.20'),
]);
const found = async (query) => (await searchCluster('c', snapshot, query)).filter(({ type }) => type === 'fact');
const chosen = async (filter) => (await selectRows(snapshot, filter)).map(({ name }) => name);

test.each([
  ['Kernel 6.8', '6.8.0-1', 'kernel on 2 nodes', '/clusters/c?fact=6.8.0-1'],
  ['npd v0.8.21', 'k8s.io/npd:v0.8.21', 'image on 2 nodes', '/clusters/c?fact=k8s.io%2Fnpd%3Av0.8.21'],
  ['i-0abc10f', 'aws:///a/i-0abc10f', 'provider id on web-10', '/clusters/c/nodes/web-10'],
  ['10256f-6', '10256f-6', 'boot id on web-10', '/clusters/c/nodes/web-10'],
  ['7c9d8b1', '7c9d8b1', 'revision of apps/npd on 2 nodes', '/clusters/c?fact=7c9d8b1'],
])('search finds %s', async (query, label, detail, url) => {
  expect((await found(query))[0]).toMatchObject({ label, detail, url });
});

test('a port or a short word does not match ids', async () => {
  expect([...(await found('10256')), ...(await found('abc'))]).toEqual([]);
});

test('a fact, and a name after =, match whole', async () => {
  expect(await chosen({ fact: '6.8.0-1' })).toEqual(['web-1', 'web-2']);
  expect(await chosen({ node: 'web-1' })).toEqual(['web-1', 'web-10']);
  expect(await chosen({ node: '=WEB-1, =web-2' })).toEqual(['web-1', 'web-2']);
});
