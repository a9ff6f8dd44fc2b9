// Made fixtures/format-1.*, through the real pipeline: npx tsx lib/history/make-format-1.fixture.ts
// Those files stand for what users have on disk, so they are never made again. A new format gets its own pair.
import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readCaptures } from '@/lib/capture/read-captures';
import { Catalog } from '@/lib/catalog/catalog';
import { diagnoseCluster } from '@/lib/diagnosis/diagnose';
import { freeze } from '@/lib/fleet/incident-freeze';
import { WatchedCluster } from '@/lib/fleet/watched-cluster';
import type { Change } from '@/lib/model/change';
import { filesIn } from './database/data-dir';
import { CONTENTS_FILE, DATABASE_FILE, END, readEverything } from './format-1.fixture';
import { KEY } from './live-cluster.fixture';
import { openHistory } from './open';
import { AWKWARD_TEXT, nodeEvent, nodeRecord, second, service, time } from './records.fixture';
import { packImport } from './stores/imports';

if (existsSync(DATABASE_FILE)) throw new Error(`${DATABASE_FILE} is released, and must not change.`);

const CAPTURE = `State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process
LISTEN 0      4096   *:10256            *:*               users:(("kube-proxy",pid=7,fd=9))
LISTEN 0      4096   127.0.0.1:10249    0.0.0.0:*         users:(("kube-proxy",pid=8,fd=9))
`;

const node = (key: string, uid: string): Change => ({ kind: 'node', key, value: nodeRecord(key, { uid }).view.node });
const event = (count: number): Change => ({ kind: 'event', key: 'default/e', value: nodeEvent(count, { node: 'a' }) });

function table(key: string, pids: number[]): Change {
  const instances = pids.map((pid) => ({ pid, name: 'kube-proxy', cgroup: `/system.slice/proxy-${pid}.service` }));
  const listeners = [
    { protocol: 'tcp' as const, address: '::', port: 10256, owners: instances.slice(0, 1) },
    { protocol: 'tcp' as const, address: '127.0.0.1', port: 41234, owners: [{ pid: 9, name: 'containerd' }] },
    { protocol: 'udp' as const, address: '0.0.0.0', port: 8472, owners: [], kernel: true },
  ];
  const probes = [
    { address: '127.0.0.1', port: 10256, path: '/healthz', status: 200, keys: ['currentTime', 'lastUpdated'] },
  ];
  return { kind: 'table', key, value: { node: key, spec: { listeners, instances, probes } } };
}

const ports = [{ protocol: 'tcp' as const, port: 8080, container: 'web', via: 'host-port' as const }];
const pod = { namespace: 'shop', name: 'web', node: 'a', hostNetwork: false, phase: 'Running', terminating: false };
const SCRIPT: Record<number, Change[]> = {
  0: [node('a', 'a-1'), node('b', 'b-1'), table('a', [100]), table('b', [100])],
  10: [
    { kind: 'service', key: 'shop/web', value: service(30080) },
    { kind: 'pod', key: 'shop/web', value: { ...pod, ports, containers: [] } },
  ],
  30: [table('a', [100, 200]), event(1)],
  60: [event(12)],
  150: [table('a', [200])],
  200: [
    { kind: 'node', key: 'b' },
    { kind: 'table', key: 'b' },
  ],
  220: [node('b', 'b-2'), table('b', [300])],
};
const [BLIND_FROM, BLIND_TO, AGENT_B_STOPS] = [300, 330, 400];

let clock = second(0);
const dataDir = mkdtempSync(join(tmpdir(), 'portlight-format-1-'));
const options = { dataDir, retentionMs: 86_400_000, now: () => clock, onError: console.error };
const history = await openHistory(options);
const catalog = new Catalog();
const settings = { catalog, graceMs: 30_000, silentAfterMs: 90_000 };
const about = { name: 'prod', title: 'prod', source: 'kubernetes' as const };
const cluster = new WatchedCluster({ ...about, ...options, settings, history });
cluster.identify(KEY);
await cluster.restoring;

for (let at = 0; second(at) <= END; at += 10) {
  clock = second(at);
  cluster.connection({ state: at >= BLIND_FROM && at < BLIND_TO ? 'lost' : 'connected', problems: [] });
  for (const change of SCRIPT[at] ?? []) cluster.apply(change);
  for (const key of at < AGENT_B_STOPS ? ['a', 'b'] : ['a']) {
    cluster.apply({ kind: 'lease', key, value: { node: key, renewTime: time(at), writtenAt: clock } });
  }
  cluster.update();
  await history.flush();
}

const author = 'on-call';
const request = { cluster: 'prod', title: 'kube-proxy runs twice', at: time(100), note: 'Seen after the upgrade.' };
const frozen = await freeze(cluster, request, catalog);
const id = await history.incidents.create({ ...request, author, clusterKey: KEY, frozen });
await history.incidents.addNote(id, { text: AWKWARD_TEXT });
const findings = cluster.state.findings().map((finding) => finding.id);
cluster.setSilences([
  await history.silences.create(KEY, { findings, reason: 'Known.', author, expiresAt: time(3600) }),
]);
const capture = readCaptures([{ name: 'c.txt', bytes: Buffer.from(CAPTURE) }], { catalog });
await history.imports.create(
  { id: 'capture', title: 'From a ticket', author, createdAt: clock },
  await packImport({ ...capture, findings: diagnoseCluster('import-capture', capture.facts, { catalog }) }),
);
await history.close();

const reopened = await openHistory(options);
writeFileSync(CONTENTS_FILE, `${JSON.stringify(await readEverything(reopened))}\n`);
await reopened.close();
copyFileSync(filesIn(dataDir).database, DATABASE_FILE);
rmSync(dataDir, { recursive: true });
