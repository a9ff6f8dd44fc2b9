import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { formatEndpoint, normalizeAddress } from '@/lib/model/address';
import { captureReportSchema } from '@/lib/model/import';
import { InputError } from '@/lib/model/input-error';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { clusterFactsSchema } from '@/lib/model/node-view';
import { BASE, brief, inUse, PROXY, read, ssRow, ssTable, viewOf } from './captures.fixture';

const SEEDED = { seed: 7, numRuns: 150 };

const sockets = fc.uniqueArray(
  fc.record({
    protocol: fc.constantFrom('tcp', 'udp'),
    address: fc.oneof(fc.ipV4(), fc.ipV6(), fc.constantFrom('0.0.0.0', '::')).map(normalizeAddress),
    port: fc.integer({ min: 1, max: 65535 }),
    name: fc.stringMatching(/^[a-z][a-z_-]{0,8}$/),
  }),
  { selector: ({ port }) => port, minLength: 1 },
);
const notation = ({ protocol, address, port, name }) =>
  `${protocol} ${formatEndpoint(address, port)} ${name}/${port + 1}`;
const RENDERERS = {
  ss: (socket) => ssRow(notation(socket)),
  netstat: ({ protocol, address, port, name }) =>
    `${protocol}${address.includes(':') ? 6 : ''} 0 0 ${address}:${port} *:* ${protocol === 'tcp' ? 'LISTEN' : ''} ${port + 1}/${name}`,
  lsof: ({ protocol, address, port, name }) =>
    `${name} ${port + 1} root 3u IPv${address.includes(':') ? 6 : 4} ${port} 0t0 ${protocol.toUpperCase()} ${formatEndpoint(address, port)}`,
};

test.each(Object.entries(RENDERERS))('reads back whatever %s prints', (_, render) => {
  fc.assert(
    fc.property(sockets, (given) => {
      expect(brief(viewOf(given.map(render).join('\n')).listeners)).toEqual(
        given.sort((a, b) => a.port - b.port).map(notation),
      );
    }),
    SEEDED,
  );
});

const PASTE = `ops@n7:~$ sudo ss -tulpn
${ssTable(...BASE, ...PROXY)}ops@n7:~$ ps -ef
UID  PID  PPID  C STIME TTY  TIME CMD
root  1  0  0 Jun11 ?  00:00:09 /sbin/init
root  600  1  0 Jun11 ?  00:00:09 kube-proxy --v=2
Jun 11 10:00:00 n7 meter[9]: ${inUse(':9400')}
Name:  n7
Labels:  a=b
         c=d
Roles:  <none>
Events:
  Warning  FailedToStartMetricServer  9s (x4 over 1m)  kube-proxy, n7  ${inUse(':10249')}
${dump({ apiVersion: 'v1', kind: 'Service', metadata: { name: 'a' }, spec: { ports: [{ nodePort: 30001 }] } })}
${JSON.stringify({ kind: 'Service', metadata: { name: 'b' }, spec: { ports: [{ nodePort: 30002 }] } }, null, 2)}`;

test('a paste gives the same facts however it was saved', () => {
  const clean = read(PASTE);
  expect(clean.report.read.map(({ format }) => format).sort()).toEqual([
    'Events',
    'Nodes',
    'Services',
    'bind errors',
    'ps',
    'ss',
  ]);
  const changes = [
    (text) => text.replace(/kube\w+/g, '\x1b[01;31m\x1b[K$&\x1b[m\x1b[K'),
    (text) => `Ports on the node: a report\n\n\`\`\`\n${text}\n\`\`\`\n`,
    (text) => text.replace(/^/gm, '> '),
    (text) => text.replace(/^/gm, '    '),
    (text) => text.replaceAll('\n', '  \n\n'),
    (text) => text.replaceAll('  ', '\u00a0 '),
    (text) => text.replaceAll('\n', '\r\n'),
  ];
  const encodings = [(text) => text, (text) => `\ufeff${text}`, (text) => Buffer.from(`\ufeff${text}`, 'utf16le')];
  fc.assert(
    fc.property(fc.subarray(changes), fc.constantFrom(...encodings), (chosen, encode) => {
      expect(read(encode(chosen.reduce((text, change) => change(text), PASTE))).facts).toEqual(clean.facts);
    }),
    SEEDED,
  );
});

test('a mangled paste gives valid facts or an InputError', () => {
  const edit = fc.tuple(
    fc.nat(PASTE.length),
    fc.nat(60),
    fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\n', ' ', ':', '9'.repeat(20))),
  );
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 30 }), (edits) => {
      const text = edits.reduce(
        (mangled, [at, length, put]) => mangled.slice(0, at) + put + mangled.slice(at + length),
        PASTE,
      );
      try {
        const { facts, report } = read(text);
        clusterFactsSchema.parse(facts);
        captureReportSchema.parse(report);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

describe('refuses', () => {
  test.each([
    [' \n', 'is empty'],
    ['total 0\ndrwxr-xr-x 2 root root 40 Jun 11 10:00 logs', 'holds nothing to read'],
    ['\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'is a binary file'],
  ])('%j by name', (text, cause) => {
    expect(() => read({ 'good.txt': ssTable(...BASE), 'other.txt': text })).toThrow(`other.txt ${cause}`);
  });

  test('every unreadable file at once', () => {
    const files = { 'a.md': 'Hi', 'good.txt': ssTable(...BASE), 'b.yaml': 'kind: Pod\nspec: [', 'c.txt': 'No' };
    expect(() => read(files)).toThrow(/^b\.yaml:1: nothing could be read.*\na\.md, c\.txt hold nothing to read/);
  });

  test('a log without bind errors, unless another file shows a node', () => {
    const log = { 'kubelet.log': 'Jun 11 10:00:00 n1 kubelet[5]: Started' };
    expect(() => read(log)).toThrow('Nothing in kubelet.log');
    expect(read({ ...log, 'n1.txt': ssTable(...BASE) }).facts.nodes).toHaveLength(1);
  });

  test('input over the limit', () => {
    expect(() => read(Buffer.alloc(MAX_INPUT_BYTES + 1))).toThrow('n1.txt takes the input over the limit of 64 MiB');
  });
});

test('says what it did not understand, and what would settle the rest', () => {
  const { report } = read(
    `Hello,\nplease look.\n$ ss -ltn | grep 102\n${ssRow('tcp [::]:10256')}\nOSError: [Errno 98] Address already in use`,
  );
  expect(report.notUnderstood).toMatchObject([{ line: 1, lastLine: 2, suspect: false }]);
  expect(report.setAside).toMatchObject([{ line: 5, reason: expect.stringContaining('gives no port') }]);
  expect(report.unknowns.map(({ question, command }) => `${question.split('?')[0]}: ${command}`)).toEqual([
    'What else listens there: sudo ss -tulpne',
    'Who holds the ports that show no process: sudo ss -tulpne',
    'Does a second instance run without a socket: ps -ef',
    "Is this the node's name: hostname",
    'What does the cluster expect of these ports: kubectl get nodes,pods,services -A -o json',
  ]);
});
