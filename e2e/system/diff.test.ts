import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '@/e2e/lab/tether';
import { healthy } from '@/lib/capture/captures.fixture';
import { portlight } from './command.fixture';

const folder = scratchFolder('diff');

/** A folder with one file for each node. */
function capture(name, nodes) {
  const path = join(folder.path, name);
  mkdirSync(path);
  for (const [node, sockets] of Object.entries<string[]>(nodes))
    writeFileSync(join(path, `${node}.txt`), `root@${node}:~# ss -tulpn\n${healthy(...sockets)}`);
  return path;
}

test('diff exits 0 on restarts, 1 on a change, 2 on bad input and 3 on a node that it did not see', async () => {
  const usual = (pid) => [`tcp 127.0.0.1:9100 exporter/${pid}`, `tcp 0.0.0.0:${40_000 + pid} rpc.statd/${pid + 1}`];
  const before = capture('before', { 'web-1': usual(70), 'web-2': usual(80) });
  const upgraded = ['tcp 0.0.0.0:9100 exporter/7', 'udp 0.0.0.0:111 rpcbind/8'];
  const afters = [
    capture('rebooted', { 'web-1': usual(170), 'web-2': usual(180) }),
    capture('replaced', { 'web-3': upgraded, 'web-4': upgraded }),
    join(folder.path, 'missing'),
    capture('half', { 'web-1': usual(70) }),
  ];
  const env = { PORTLIGHT_SERVER: 'http://127.0.0.1:1' };
  const runs = await Promise.all(afters.map((after) => portlight(['diff', before, after, '-o', 'json'], { env })));
  expect(runs.map(({ code }) => code)).toEqual([0, 1, 2, 3]);
  expect(JSON.parse(runs[1].stdout).changes).toMatchObject([
    { change: 'opened', protocol: 'udp', port: 111, nodes: ['web-3', 'web-4'] },
    { change: 'address', protocol: 'tcp', port: 9100, nodes: ['web-3', 'web-4'] },
  ]);
  expect(JSON.parse(runs[3].stdout)).toMatchObject({ changes: [], unseen: [{ nodes: ['web-2'] }] });
});
