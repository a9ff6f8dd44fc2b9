import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { BASE, diagnosed, healthy, inUse } from '@/lib/capture/captures.fixture';

const object = (kind, name, more) => ({ apiVersion: 'v1', kind, metadata: { name }, ...more });
const NODE = object('Node', 'n1', { status: { nodeInfo: { kubeletVersion: 'v1.34.0' } } });
const SHADOWING = object('Service', 'front', { spec: { ports: [{ nodePort: 30080 }] } });
const EVENT = object('Event', 'n1.1', {
  involvedObject: { kind: 'Node', name: 'n1' },
  message: inUse(':22'),
  reason: 'MonitorFailed',
});
const list = (...items) => ({ apiVersion: 'v1', items, kind: 'List' });
const yaml = (...items) => dump(list(...items), { noArrayIndent: true, sortKeys: true });
const CUT = [{ suspect: true, reason: expect.stringContaining('List that is cut short') }];

test.each([
  ['YAML', yaml(NODE, SHADOWING, EVENT, object('Pod', 'p', { spec: { nodeName: 'it: "is"' } }))],
  ['JSON', JSON.stringify(list(NODE, SHADOWING, EVENT), null, 2)],
])('a %s List that is cut anywhere says so, and keeps the finding before the cut', (_, text) => {
  const read = (end) => diagnosed({ 'n1.txt': healthy('tcp [::]:30080 meter/9'), all: text.slice(0, end) });
  expect(read(Infinity).report.notUnderstood).toEqual([]);
  for (let end = text.indexOf('Event'); end < text.lastIndexOf('List'); end += 7) {
    const { faults, report } = read(end);
    expect(report.notUnderstood).toEqual(expect.arrayContaining(CUT.map((each) => expect.objectContaining(each))));
    expect(faults.map(({ kind }) => kind)).toContain('shadowed-port');
  }
});

test('an event that is cut after its message still gives its finding', () => {
  const text = yaml(NODE, EVENT);
  const { faults, report } = diagnosed(healthy() + text.slice(0, text.lastIndexOf('  metadata:')));
  expect([faults, report.notUnderstood]).toMatchObject([[{ kind: 'port-conflict' }], CUT]);
});

test('what the cut took is not read as absent, nor half a number as a port', () => {
  const listeners = BASE.map((_, index) => ({ port: 8080 + index, protocol: 'tcp', address: '::' }));
  const text = dump(list(object('SocketTable', 'n1', { spec: { listeners } })), { noArrayIndent: true });
  const [view] = diagnosed(text.slice(0, text.indexOf('8082') + 2)).nodes;
  expect([view.complete.tcp, view.listeners.map(({ port }) => port)]).toEqual([false, [8080, 8081]]);
});

test('an item without a kind is reported', () => {
  expect(diagnosed(yaml(NODE, { metadata: { name: 'x' } })).report.notUnderstood).toMatchObject([{ suspect: true }]);
});
