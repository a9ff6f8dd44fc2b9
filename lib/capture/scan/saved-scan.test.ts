import { expect, test } from 'vitest';
import { readCaptures } from '@/lib/capture/read-captures';
import { Catalog } from '@/lib/catalog/catalog';

/** As the first release with `scan --save` wrote it. Such a file must always open. */
const SAVED = {
  kind: 'PortlightScan',
  version: 1,
  scannedAt: '2026-03-02T09:30:00.000Z',
  listed: {},
  nodes: [
    {
      name: 'a',
      pods: [],
      events: [],
      spec: { listeners: [{ protocol: 'tcp', address: '::', port: 22, owners: [{ pid: 7, name: '`“sshd”`' }] }] },
    },
    { name: 'b', pods: [], events: [], unseen: 'Its kubelet is down.' },
  ],
  services: [],
  pendingPods: [],
  daemonSets: [],
};
const JSON_TEXT = JSON.stringify(SAVED);
const read = (text) =>
  readCaptures([{ name: 'scan.json', bytes: Buffer.from(text) }], { catalog: new Catalog() }).facts.nodes;

test.each([
  ['as saved', JSON_TEXT],
  ['indented, with Windows line ends', JSON.stringify(SAVED, null, 2).replaceAll('\n', '\r\n')],
  ['in a code fence', `Here it is:\n\`\`\`json\n${JSON_TEXT}\n\`\`\`\n`],
])('a saved scan is read %s', (_, text) => {
  expect(read(text)).toMatchObject([
    { name: 'a', sight: 'capture', scannedAt: SAVED.scannedAt, listeners: SAVED.nodes[0].spec.listeners },
    { name: 'b', sight: 'no-agent', problem: 'Its kubelet is down.', complete: { tcp: false } },
  ]);
});

test('pasted output fills in a node that the scan did not see', () => {
  const [, filled] = read(
    `${JSON_TEXT}\nroot@b:~# ss -tulpn\ntcp LISTEN 0 128 0.0.0.0:80 0.0.0.0:* users:(("nginx",pid=9,fd=3))\n`,
  );
  expect(filled).toMatchObject({ name: 'b', sight: 'capture', problem: undefined, listeners: [{ port: 80 }] });
});

test.each([
  [JSON_TEXT.slice(0, 200), /cut short/],
  [JSON.stringify({ ...SAVED, version: 2 }), /newer release/],
  [JSON_TEXT.replace('22', '"ssh"'), /was changed.*listeners.0.port/],
])('a damaged one is refused with the cause (%#)', (text, cause) => expect(() => read(text)).toThrow(cause));
