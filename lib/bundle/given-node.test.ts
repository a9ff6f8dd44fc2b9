import { expect, test } from 'vitest';
import { BASE, healthy, PROXY, ssTable } from '@/lib/capture/captures.fixture';
import { diagnoseInputs, json, listOf, nodeObject, streamed, tarGz } from './bundle.fixture';

const FAULTY = ssTable(...BASE, PROXY[0], 'tcp [::]:10256 kube-proxy/700');
const ps = (...pids) =>
  `UID PID PPID C STIME TTY TIME CMD\nroot 1 0 0 10:00 ? 00:00:01 init\n${pids.map((pid) => `root ${pid} 1 0 10:00 ? 00:00:01 kube-proxy\n`).join('')}`;
const read = (files, node?, chosen?) =>
  diagnoseInputs(
    files.map(([name, content]) => streamed(name, content)),
    node,
    chosen,
  );

test.each([
  ['pasted.txt', 'healthy-1.txt', 'healthy-1'],
  ['stdin', 'good.txt', 'good'],
  ['faulty.txt', 'healthy-1-ss.txt', 'healthy-1'],
  ['ss.txt', 'ss.txt', 'ss-2'],
])('--node names %s, and %s does not replace it', async (faulty, other, name) => {
  const { names, faults, report } = await read(
    [
      [faulty, FAULTY],
      [other, healthy()],
    ],
    'worker-9',
  );
  expect([names, faults, report.replaced]).toEqual([[name, 'worker-9'], ['duplicate-owner worker-9'], undefined]);
});

test('nor does an archive, a file that comes first, a process list, or a listing that only has more', async () => {
  const archive = ['healthy-1.tar.gz', tarGz({ 'ss.txt': healthy() })];
  for (const files of [
    [['pasted.txt', FAULTY], archive],
    [
      ['healthy-1.txt', healthy()],
      ['pasted.txt', FAULTY],
    ],
    [
      ['pasted.txt', ps(600, 700)],
      ['healthy-1.txt', ps(600)],
    ],
    [
      ['pasted.txt', ssTable(...BASE)],
      ['healthy-1.txt', healthy()],
    ],
  ])
    expect(await read(files, 'worker-9')).toMatchObject({
      names: ['healthy-1', 'worker-9'],
      faults: [expect.stringContaining('worker-9')],
    });
});

test('--node still joins files that agree, and before with after', async () => {
  const agreeing = await read(
    [
      ['out1.txt', healthy()],
      ['out2.txt', healthy()],
      ['out3.txt', ps(600)],
    ],
    'n',
  );
  expect([agreeing.names, agreeing.report.replaced]).toEqual([['n'], undefined]);
  const restarted = await read(
    [
      ['before.txt', FAULTY],
      ['after.txt', healthy()],
    ],
    'n',
  );
  expect([restarted.names, restarted.faults]).toEqual([['n'], []]);
  expect(restarted.report.replaced).toEqual([{ node: 'n', files: ['before.txt', 'after.txt'] }]);
});

test.each([
  ['a listing', FAULTY, healthy()],
  ['a listing that lacks a port', ssTable(...BASE), healthy()],
  ['a process list', ps(600, 700), ps(600)],
])('%s that is replaced is reported', async (_, earlier, later) => {
  const { report } = await read([
    ['n1-before.txt', earlier],
    ['n1-after.txt', later],
  ]);
  expect(report.replaced).toEqual([{ node: 'n1', files: ['n1-before.txt', 'n1-after.txt'] }]);
});

test('files and archives of one name are of different nodes', async () => {
  const { names, faults } = await read([FAULTY, healthy(), healthy()].map((text) => ['ss.txt', text]));
  expect([names, faults]).toEqual([['ss', 'ss-2', 'ss-3'], ['duplicate-owner ss']]);
  const archives = await read([FAULTY, healthy()].map((text) => ['node.tar.gz', tarGz({ 'ss.txt': text })]));
  expect(archives.names).toEqual(['node', 'node-2']);
});

test('a node that is chosen for a file outranks its name, its prompt and --node', async () => {
  const files = [
    ['ss.txt', `root@ubuntu:~# ss -tulpn\n${FAULTY}`],
    ['ss.txt', healthy()],
    ['ps.txt', ps(600)],
    ['logs.tar.gz', tarGz({ 'ss.txt': healthy() })],
    ['nodes.json', json(listOf('Node', [nodeObject('a')]))],
  ];
  const { inputs, faults } = await read(files, 'x', {
    'ss.txt': 'a',
    'ss-2.txt': 'b',
    'ps.txt': 'b',
    'logs.tar.gz': 'c',
  });
  expect(inputs.map(({ name, nodes }) => `${name}:${nodes}`)).toEqual([
    ...['ss.txt:a', 'ss-2.txt:b', 'ps.txt:b', 'logs.tar.gz:c', 'nodes.json:'],
  ]);
  expect(faults).toEqual(['duplicate-owner a']);
});

test('a chosen node never merges several, and must be for a file that is there', async () => {
  const two = ['a1', 'a2'].map((host) => `root@${host}:~# ss -tulpn\n${healthy()}`).join('');
  await expect(read([['all.txt', two]], undefined, { 'all.txt': 'x' })).rejects.toThrow('several nodes');
  const archive = ['all.tgz', tarGz({ 'a1/ss.txt': healthy(), 'a2/ss.txt': healthy() })];
  await expect(read([archive], undefined, { 'all.tgz': 'x' })).rejects.toThrow('several nodes');
  await expect(read([['all.txt', two]], undefined, { 'typo.txt': 'x' })).rejects.toThrow('typo.txt');
});
