import { expect, test } from 'vitest';
import { healthy, inUse, ssTable } from '@/lib/capture/captures.fixture';
import { diagnoseBundle, diagnoseInputs, json, listOf, nodeObject, streamed } from './bundle.fixture';

const PS = 'UID PID PPID C STIME TTY TIME CMD\nroot 1 0 0 10:00 ? 00:00:01 /sbin/init\n';
const journal = (host) => `Mar 02 09:00:00 ${host} meter[900]: ${inUse(':22')}\n`;
const contentOf = (path) => (/\bps\b/.test(path) ? PS : path.endsWith('.log') ? inUse(':22') : healthy());
const filesAt = (paths) => Object.fromEntries(paths.split(' ').map((path) => [path, contentOf(path)]));

test.each([
  ['worker-1/ss.txt worker-1/ps.txt worker-2/ss.txt', 'worker-1 worker-2'],
  ['worker-1-ss.txt worker-1-ps.txt worker-1-kubelet.log worker-2-ss.txt', 'worker-1 worker-2'],
  ['ss_worker-1.txt worker-1.ps.txt netstat-10.0.0.2.txt', '10.0.0.2 worker-1'],
  ['x/alpha-ss.txt x/alpha-ps.txt x/beta-ss-tulpn.txt', 'alpha beta'],
  ['incident-42/alpha.txt incident-42/beta.txt', 'alpha beta'],
  ['alpha/net/ss.txt alpha/logs/meter.log alpha/ps-ef.txt beta/ss-2026-03-02.txt', 'alpha beta'],
  ['ss/worker-1.txt ps/worker-1.txt ss/worker-2.txt', 'worker-1 worker-2'],
  ['worker-1/ss.txt worker-2/meter.log', 'worker-1 worker-2'],
  ['worker-1/all.txt worker-2/all.txt', 'worker-1 worker-2'],
  ['worker-1-logs/ss.txt worker-1-logs/ss-2.txt log-server-1/ss.txt', 'log-server-1 worker-1'],
  ['all/ss-1.txt all/ss-2.txt', 'ss-1 ss-2'],
  ['incident-42/alpha.txt incident-42/beta.txt incident-42/alpha.log', 'alpha beta'],
  ['nodes/worker-1/logs.txt', 'worker-1'],
  ['alpha/capture.txt beta/capture.txt', 'alpha beta'],
])('%s is of %s', async (paths, names) => {
  expect((await diagnoseBundle(filesAt(paths))).names).toEqual(names.split(' '));
});

test('files that are given one by one are named the same way', async () => {
  const loose = async (paths) =>
    (await diagnoseInputs(Object.entries(filesAt(paths)).map(([...file]) => streamed(...file)))).names;
  expect(await loose('worker-1/ss.txt worker-1/ps.txt worker-2-ss.txt')).toEqual(['worker-1', 'worker-2']);
  expect(await loose('case-12/alpha.txt case-12/alpha.log case-12/kubelet-down.txt')).toEqual([
    'alpha',
    'kubelet-down',
  ]);
  expect(await loose('alpha-ss.txt beta-ss.txt beta-ps.txt')).toEqual(['alpha', 'beta']);
  expect(await loose('/home/me/ss.txt')).toEqual(['ss']);
});

test("a Node's name is found anywhere in a path", async () => {
  const nodes = json(listOf('Node', ['ss-a.corp', 'beta'].map(nodeObject)));
  const { names } = await diagnoseBundle({ 'nodes.json': nodes, ...filesAt('ss-a/ss.txt final.beta.try.txt') });
  expect(names).toEqual(['beta', 'ss-a.corp']);
});

test("a folder's files stay together under the host that its text names, unless folders share that name", async () => {
  const folder = (name, host) => ({ [`${name}/ss.txt`]: healthy(), [`${name}/var/log/messages`]: journal(host) });
  expect((await diagnoseBundle(folder('bad-node', 'ip-10-0-0-1'))).faults).toEqual(['port-conflict ip-10-0-0-1']);
  expect((await diagnoseBundle({ ...folder('w1', 'ubuntu'), ...folder('w2', 'ubuntu') })).names).toEqual(['w1', 'w2']);
});

test('--node names a bundle of one node, and never merges several', async () => {
  expect((await diagnoseBundle(filesAt('a1/ss.txt a1/ps.txt'), 'given')).names).toEqual(['given']);
  expect((await diagnoseBundle(filesAt('a1/ss.txt a2/ss.txt'), 'given')).names).toEqual(['a1', 'a2']);
});

test('flags in a name decide whether a listing is whole', async () => {
  const { nodes } = await diagnoseBundle(filesAt('n1/ss-tulpn.txt n2/ss.txt n3/ss-grep-10256.txt'));
  expect(nodes.map(({ complete }) => [complete.tcp, complete.udp])).toEqual([
    [true, true],
    [true, false],
    [false, false],
  ]);
});

test('old listings, and those of other network namespaces, are left out', async () => {
  const other = ssTable('tcp [::]:10250 nginx/9', 'tcp [::]:80 envoy/10');
  const paths = [
    'ss.txt.old',
    'ss.txt.1',
    'old/ss.txt',
    'netns/cni-1/ss.txt',
    'pods/web/ss.txt',
    'namespaces/a/ss.txt',
    'ss-before.txt',
  ];
  const files = Object.fromEntries(paths.map((path) => [`n1/${path}`, other]));
  const { faults, nodes, skipped } = await diagnoseBundle({ 'n1/ss-after.txt': healthy(), ...files });
  expect([faults, nodes.length, nodes[0].listeners.length]).toEqual([[], 1, 5]);
  expect(skipped).toEqual({ 'old or rotated': 3, "from a pod's own network": 3 });
});
