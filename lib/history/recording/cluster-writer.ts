import { setImmediate as nextTurn } from 'node:timers/promises';
import { escapeText, unescapeText } from '@/lib/history/database/encoding';
import { ExposureWriter } from './exposure-writer';
import type { Entry, StateEntry } from './journal';
import type { Lease } from '@/lib/history/database/lease';
import type { NodeState, NodeStep } from './node-states';
import { packed, plain, prepareNodes } from './node-writer';
import { OPEN, WHOLE_CLUSTER, type Queries, type Tables } from '@/lib/history/database/tables';
import { revision, writeVersions, type Revision } from '@/lib/history/database/versions';

/** SQLite blocks the event loop during a transaction, so each is kept to this many listeners: about 12 usual nodes. */
const BATCH_SIZE = 1000;
/** What a node costs besides its listeners, in the same unit. */
const NODE_SIZE = 20;

const emptyBatch = () => ({
  size: 0,
  nodes: [] as NodeStep[],
  services: [] as Revision<unknown>[],
  counts: [] as Revision<unknown>[],
  watches: new Map<number, Tables['watches']>(),
});

async function findOrAddCluster(queries: Queries, key: string): Promise<Tables['clusters']> {
  const clusters = await queries.selectFrom('clusters').selectAll().orderBy('id').execute();
  const known = clusters.find((cluster) => cluster.key === key);
  if (known) return known;
  const added = { id: (clusters.at(-1)?.id ?? 0) + 1, key, changed_at: 0, pruned_at: 0 };
  await queries.insertInto('clusters').values(added).execute();
  return added;
}

/**
 * Writes one cluster's entries for one term of the lease, in short transactions.
 * The watched period is extended only after all of a change's nodes are written, so a crash in between shows as a gap.
 */
export class ClusterWriter {
  private batch = emptyBatch();
  private watch?: Tables['watches'];
  /** Made anew with each snapshot, which comes before any change. */
  private exposures?: ExposureWriter;

  private constructor(
    private readonly lease: Lease,
    private readonly id: number,
    private latest: number,
  ) {}

  static open(lease: Lease, key: string): Promise<ClusterWriter> {
    return lease.write(async (queries) => {
      const { id, changed_at } = await findOrAddCluster(queries, escapeText(key));
      const { watchedUntil } = await queries
        .selectFrom('watches')
        .select(({ fn }) => fn.max<number | null>('ended_at').as('watchedUntil'))
        .where('cluster_id', '=', id)
        .executeTakeFirstOrThrow();
      return new ClusterWriter(lease, id, Math.max(changed_at, watchedUntil ?? 0));
    });
  }

  async write(entries: Entry[]) {
    for (const entry of entries) {
      const at = Math.floor(entry.at);
      if (entry.type === 'snapshot') await this.addSnapshot(entry, at);
      else if (entry.type === 'change') this.extendWatch(await this.addState(entry, at));
      else if (entry.type === 'heartbeat') this.extendWatch(at);
      // A lost connection is detected after the fact, so the watched period may end before the last heartbeat.
      else this.setWatch({ ...this.watch!, ended_at: Math.max(at, this.latest), term: null });
    }
    await this.commit();
  }

  private async addSnapshot(entry: StateEntry, wanted: number) {
    await this.commit();
    const present = new Set(entry.nodes.map(({ name }) => name));
    const stored = await this.lease.write((queries) =>
      queries
        .selectFrom('nodes')
        .select('subject')
        .where('cluster_id', '=', this.id)
        .where('ended_at', '=', OPEN)
        .execute(),
    );
    this.exposures = await this.lease.write((queries) => ExposureWriter.open(queries, this.id));
    const departed = stored
      .map(({ subject }): NodeState => ({ name: unescapeText(subject), findings: [] }))
      .filter(({ name }) => !present.has(name));
    this.latest = Math.max(this.latest, this.watch?.ended_at ?? 0);
    const at = await this.addState({ ...entry, nodes: entry.nodes.concat(departed) }, wanted);
    this.setWatch({ cluster_id: this.id, began_at: at, ended_at: at, term: this.lease.term ?? null });
  }

  private async addState({ type, nodes, services, counts }: StateEntry, wanted: number): Promise<number> {
    // While the clock is behind what is stored, changes keep their order, a millisecond apart.
    const at = (this.latest = wanted < this.latest ? this.latest + 1 : wanted);
    for (const node of nodes) {
      this.batch.nodes.push({ at, ...node, sameRecord: node.sameRecord && type === 'change' });
      this.exposures!.setNode(node.name, node.record?.row);
      await this.growBatch(NODE_SIZE + (node.record?.view.listeners.length ?? 0));
    }
    if (nodes.length === 0) await this.growBatch(NODE_SIZE);
    if (services) this.batch.services.push(revision(WHOLE_CLUSTER, at, services));
    this.batch.counts.push(revision(WHOLE_CLUSTER, at, counts));
    if (services) this.exposures!.setServices(services);
    this.exposures!.endMoment(at);
    return at;
  }

  private async growBatch(size: number) {
    this.batch.size += size;
    if (this.batch.size >= BATCH_SIZE) await this.commit();
  }

  private extendWatch(at: number) {
    this.setWatch({ ...this.watch!, ended_at: Math.max(at, this.watch!.ended_at) });
  }

  private setWatch(watch: Tables['watches']) {
    this.watch = watch;
    this.batch.watches.set(watch.began_at, watch);
  }

  private async commit() {
    const { id, latest, batch } = this;
    if (batch.nodes.length === 0 && batch.watches.size === 0) return;
    this.batch = emptyBatch();
    const writeNodes = await prepareNodes(this.lease.database, id, batch.nodes);
    await this.lease.write(async (queries) => {
      await writeNodes(queries);
      await writeVersions(queries, 'services', id, batch.services, packed);
      await writeVersions(queries, 'fault_counts', id, batch.counts, plain);
      await this.exposures?.write(queries, id);
      await queries
        .updateTable('clusters')
        .set({ changed_at: latest })
        .where('id', '=', id)
        .where('changed_at', '<', latest)
        .execute();
      for (const watch of batch.watches.values()) {
        await queries
          .insertInto('watches')
          .values(watch)
          .onConflict((conflict) =>
            conflict.columns(['cluster_id', 'began_at']).doUpdateSet({ ended_at: watch.ended_at, term: watch.term }),
          )
          .execute();
      }
    });
    await nextTurn();
  }
}
