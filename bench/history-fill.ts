import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Catalog } from '@/lib/catalog/catalog';
import { ClusterState } from '@/lib/fleet/cluster-state';
import { openHistory } from '@/lib/history/open';
import { trimNode } from '@/lib/objects/node';
import { qualifiedName } from '@/lib/model/names';
import { trimPod } from '@/lib/objects/pod';
import { trimService } from '@/lib/objects/service';
import { trimTable } from '@/lib/objects/table';
import type { Change } from '@/lib/model/change';
import { cachedFolder } from './cache';
import type { BenchCluster } from './cluster';
import { hostPodObjects, nodeName, nodeObject, serviceObjects } from './fleet-objects';
import { tableObject } from './fleet-table';
import { repeatHistory, type Period } from './history-repeat';
import { count, type Progress } from './measurement';
import type { Run } from './part';

export const SPAN_MS = 30 * 86_400_000;
const FLUSH_EVERY = 200;

const tableChange = (index: number, revision: number): Change => ({
  kind: 'table',
  key: nodeName(index),
  value: trimTable(tableObject(index, revision)),
});

function* firstChanges(size: number): Generator<Change> {
  for (const service of serviceObjects())
    yield { kind: 'service', key: qualifiedName(service.metadata), value: trimService(service) };
  for (let index = 0; index < size; index++) {
    yield { kind: 'node', key: nodeName(index), value: trimNode(nodeObject(index)) };
    for (const pod of hostPodObjects(index))
      yield { kind: 'pod', key: qualifiedName(pod.metadata), value: trimPod(pod) };
    yield tableChange(index, 0);
  }
}

type Plan = { clusterKey: string; size: number; changes: number } & Period;

/** Writes a period of history through the server's own diagnosis and recorder, on a clock that runs fast. */
async function fillHistory(dataDir: string, { clusterKey, size, changes, from, to }: Plan, progress: Progress) {
  let now = from;
  const history = await openHistory({ dataDir, retentionMs: 2 * SPAN_MS, now: () => now });
  const state = new ClusterState({ catalog: new Catalog(), graceMs: 30_000, silentAfterMs: Infinity });
  const update = () => {
    const steps = state.updateSteps(clusterKey, () => now, {
      leases: false,
      tables: false,
      pods: false,
      services: false,
    });
    for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value.change;
  };
  const flush = async () => {
    await history.flush();
    const status = history.status();
    if (status.state !== 'recording') throw new Error(`History is ${status.state}: ${status.reason}`);
  };

  try {
    for (const change of firstChanges(size)) state.apply(change, now, false);
    update();
    const recorder = history.track(clusterKey, state);
    recorder.watching(now);
    await flush();
    for (let made = 1; made <= changes; made++) {
      now = Math.round(from + ((to - from) * made) / changes);
      state.apply(tableChange(made % size, Math.ceil(made / size)), now, false);
      recorder.record(now, update());
      if (made % FLUSH_EVERY !== 0) continue;
      await flush();
      // The cluster's heartbeats run in this process too.
      await setImmediate();
      progress(`recording change ${count(made)} of ${count(changes)}`);
    }
    await flush();
  } finally {
    await history.close();
  }
}

/** A data folder with this cluster's history, and when that ends. */
export async function filledHistory({ plane, size }: BenchCluster, { options, progress }: Run) {
  const clusterKey = (await plane.api.get('/api/v1/namespaces/kube-system')).metadata.uid!;
  const times = Math.ceil(options.changes / options.recorded);
  const changes = Math.ceil(options.changes / times);
  const folder = await cachedFolder(
    options.cache,
    `history-${times}x${changes}-${size}-${clusterKey}`,
    async (dataDir) => {
      const to = Date.now();
      const period = { from: to - Math.ceil(SPAN_MS / times), to };
      await fillHistory(dataDir, { clusterKey, size, changes, ...period }, progress);
      await repeatHistory(dataDir, period, times, progress);
      writeFileSync(join(dataDir, 'ends-at'), String(to));
    },
  );
  return { folder, endsAt: Number(readFileSync(join(folder, 'ends-at'), 'utf8')) };
}
