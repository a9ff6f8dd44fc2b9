import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { healthy, inUse } from '@/lib/capture/captures.fixture';
import { diagnoseBundle, json, listOf, nodeObject, podObject } from './bundle.fixture';

const FILLER = `Mar 02 09:00:00 n1 kubelet[500]: ${'all is well '.repeat(20)}\n`;

test.each(['utf8', 'utf16le'] as const)("a long log in %s keeps its errors' lines and counts", async (encoding) => {
  const error = `Mar 02 09:00:00 n1 meter[900]: ${inUse(':22')}\n`;
  const log = `\ufeff${error.repeat(40)}${FILLER.repeat(9000)}${error}Mar 02 09:00:00 n1 bird[901]: OSError: [Errno 98] Address already in use`;
  const { nodes, report } = await diagnoseBundle({
    'n1/ss.txt': healthy(),
    'n1/meter.log': Buffer.from(log.replace('bird', 'tally'), encoding),
  });
  expect(nodes[0].bindErrors).toMatchObject([{ port: 22, program: 'meter', count: 41 }]);
  expect(report.setAside).toMatchObject([{ program: 'tally', line: 9042 }]);
});

test.each([
  ['\n', '\r'],
  ['\n', '\r\n'],
  [' ', '\u00a0'],
])('a log with each %j as %j reads the same', async (usual, other) => {
  const log = `${FILLER.repeat(900)}Mar 02 09:00:00 n1 meter[900]: ${inUse(':22')}\n`;
  const [plain, changed] = await Promise.all(
    [log, log.replaceAll(usual, other)].map((text) => diagnoseBundle({ 'n1/var/log/messages': text })),
  );
  expect([changed.faults, changed.findings]).toEqual([['bind-failure n1'], plain.findings]);
});

test('a long session that begins with a listing is read whole', async () => {
  const { nodes } = await diagnoseBundle({ 'n1.txt': healthy() + FILLER.repeat(9000) });
  expect(nodes[0].listeners).toHaveLength(5);
});

test.each([
  ['json', json],
  ['yaml', (list) => dump(list, { sortKeys: true, noArrayIndent: true, noRefs: true })],
])('a long List in %s is read in parts, and loses no item', async (type, print) => {
  const padding = 'x'.repeat(20_000);
  const pods = Array.from({ length: 250 }, (_, index) => ({ ...podObject('a', `pod-${index}`, 'n1'), padding }));
  const { nodes, report } = await diagnoseBundle({
    'nodes.json': json(nodeObject('n1')),
    [`a/pods.${type}`]: print(listOf('Pod', pods)),
  });
  expect([nodes[0].pods.length, report.notUnderstood]).toEqual([250, []]);
});

test('a broken file is reported, and the rest is read', async () => {
  const { names, report, skipped } = await diagnoseBundle({
    'nodes.json': json(listOf('Node', [nodeObject('n2')])).slice(0, -20),
    'n1/ss.txt': healthy(),
  });
  expect([names, skipped]).toEqual([['n1'], { unreadable: 1 }]);
  expect(report.notUnderstood).toMatchObject([{ file: 'bundle.tar/nodes.json', suspect: true }]);
});
