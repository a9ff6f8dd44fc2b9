import { execFile } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';
import { PORTLIGHT } from '@/e2e/lab/root';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { count, duration, type Measurement, type Progress } from './measurement';

const NODES = 200;
const MB = 1e6;
const ERROR = 'listen tcp 0.0.0.0:10256: bind: address already in use';

/** A file, as pieces and how often each repeats. */
type Content = [piece: string, times: number][];

const filled = (piece: string, bytes: number): Content => [[piece, Math.ceil(bytes / piece.length)]];

function journal(node: string, bytes: number): Content {
  const line = (nth: number) =>
    `Mar 02 09:00:00 ${node} kubelet[500]: I0302 09:00:00.${nth} 500 kubelet.go:2500] "SyncLoop (probe)" probe="readiness" status="ready" pod="shop/web-${nth}"\n`;
  return filled(Array.from({ length: 1000 }, (_, nth) => line(nth)).join(''), bytes);
}

function sockets(proxyPort: string): Content {
  const row = (local: string, owner: string) => `tcp LISTEN 0 128 ${local} 0.0.0.0:* users:((${owner},fd=4))\n`;
  const others = Array.from({ length: 57 }, (_, nth) =>
    row(`0.0.0.0:${12_000 + nth}`, `"daemon-${nth}",pid=${900 + nth}`),
  );
  const rows = [
    row('0.0.0.0:10250', '"kubelet",pid=500'),
    row('127.0.0.1:10249', '"kube-proxy",pid=600'),
    row('0.0.0.0:10256', proxyPort),
  ];
  return [
    [['Netid State Recv-Q Send-Q Local Address:Port Peer Address:Port Process\n', ...rows, ...others].join(''), 1],
  ];
}

function pods(): Content {
  const env = Array.from({ length: 40 }, (_, nth) => ({ name: `SETTING_${nth}`, value: 'x'.repeat(30) }));
  const items = Array.from({ length: 12_000 }, (_, nth) => ({
    metadata: { namespace: 'shop', name: `web-${nth}` },
    spec: { nodeName: `node-${nth % NODES}`, hostNetwork: nth % 10 === 0, containers: [{ name: 'web', env }] },
  }));
  return [[JSON.stringify({ kind: 'PodList', apiVersion: 'v1', items }, null, 4), 1]];
}

/** The last node's kube-proxy lacks its port, and says so on the last line of the longest log. */
function* files(): Generator<[string, Content]> {
  yield ['cluster/shop/pods.json', pods()];
  for (let nth = 0; nth < NODES; nth++) {
    const [node, isFaulty] = [`node-${nth}`, nth === NODES - 1];
    const error: Content = isFaulty ? [[`Mar 02 09:00:00 ${node} kube-proxy[600]: ${ERROR}\n`, 1]] : [];
    yield [`${node}/ss-tulpn.txt`, sockets(isFaulty ? '"backupd",pid=800' : '"kube-proxy",pid=600')];
    yield [`${node}/var/log/messages`, [...journal(node, isFaulty ? 400 * MB : 2 * MB), ...error]];
  }
  yield ['node-0/core', filled('\0'.repeat(MB), 100 * MB)];
}

async function writeBundle(path: string): Promise<number> {
  const archive = pack();
  const written = pipeline(archive as AsyncIterable<Uint8Array>, createGzip({ level: 1 }), createWriteStream(path));
  let total = 0;
  for (const [name, content] of files()) {
    const size = content.reduce((sum, [piece, times]) => sum + piece.length * times, 0);
    const entry = archive.entry({ name, size });
    for (const [piece, times] of content) {
      const bytes = Buffer.from(piece);
      for (let nth = 0; nth < times; nth++)
        if (!entry.write(bytes)) await new Promise((go) => entry.once('drain', go as () => void));
    }
    entry.end(undefined);
    total += size;
  }
  archive.finalize();
  await written;
  return total;
}

export async function benchBundle(progress: Progress): Promise<Measurement[]> {
  const path = join(scratchFolder('bundle').path, 'bundle.tar.gz');
  progress('writing the bundle');
  const bytes = await writeBundle(path);
  progress('diagnosing it');
  const command = ['-qf', '%M %U %S', process.execPath, PORTLIGHT, 'diagnose', path, '-o', 'json'];
  const [stdout, stderr] = await new Promise<[string, string]>((resolve) =>
    execFile(tool('time'), command, { maxBuffer: 2 ** 30 }, (_exit, ...output) => resolve(output)),
  );
  if (!stdout) throw new Error(stderr);
  const { nodes, findings } = JSON.parse(stdout);
  if (nodes.length !== NODES || findings.length !== 1 || !JSON.stringify(findings).includes(ERROR))
    throw new Error(`It found ${nodes.length} nodes and ${findings.length} findings`);
  const [peakKiB = NaN, user = NaN, system = NaN] = stderr.split(' ').map(Number);
  return [
    {
      measure: `Peak memory of \`diagnose\` on a bundle of ${count(bytes / MB)} MB`,
      value: `${count(peakKiB / 1024)} MiB, in ${duration(1000 * (user + system))} of CPU time`,
      target: 'at most 400 MiB',
      met: peakKiB <= 400 * 1024,
    },
  ];
}
