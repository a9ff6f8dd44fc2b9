import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import ms from 'ms';
import { Catalog } from '@/lib/catalog/catalog';
import { openHistory } from '@/lib/history/open';
import type { Change } from '@/lib/model/change';
import { loadPolicy } from '@/lib/policy/policy-file';
import { WatchedCluster } from './watched-cluster';

export const DEMO = 'demo';

type Recording = { startedAt: string; endedAt: string; changes: ({ at: number } & Change)[] };

const STEP_MS = 1000;

/**
 * Replays a recording through the same pipeline as a live cluster, into a history of its own. Its clock then stands
 * still at the recording's end, so a link into the demo shows the same thing on every machine and every day.
 */
export async function replayDemo(folder: string, onError: (error: unknown) => void): Promise<WatchedCluster> {
  const file = join(folder, 'recording.json.gz');
  const { endedAt, changes } = JSON.parse(gunzipSync(await readFile(file)).toString()) as Recording;
  // History begins once the first lists are in, as a live cluster's does.
  let clock = changes.find(({ kind }) => kind === 'table')!.at;
  const now = () => clock;
  const history = await openHistory({ retentionMs: ms('100y'), now, onError });
  const policy = await loadPolicy(join(folder, 'policy.yaml'));
  const settings = { catalog: new Catalog(), policy, graceMs: ms('30s'), silentAfterMs: ms('90s') };
  const cluster = new WatchedCluster({
    name: DEMO,
    title: DEMO,
    source: 'demo',
    settings,
    history,
    now,
    onError,
  });

  cluster.identify(DEMO);
  await cluster.restoring;
  cluster.connection({ state: 'connected', problems: [] });
  let next = 0;
  for (const end = Date.parse(endedAt); clock < end;) {
    clock = Math.min(clock + STEP_MS, end);
    for (; (changes[next]?.at ?? Infinity) <= clock; next++) cluster.apply(changes[next]!);
    cluster.update();
    await history.flush();
  }
  return cluster;
}
