import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ControlPlane, NAMESPACE } from '@/e2e/lab/control-plane';
import { API_GROUP, leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { leaseObject } from './fleet-objects';
import { faultOf, tableObject } from './fleet-table';
import { atRate, BATCH_MS, forRange } from './pace';
import { rewriterOf, type Rewrite } from './rewriter';

const HEARTBEAT_SECONDS = 30;
/** A prime, so that changes in a row fall on nodes far apart, and all nodes get theirs. */
const STRIDE = 7919;

/** A running copy of a loaded cluster, with the heartbeats of its agents. */
export class BenchCluster {
  readonly plane = new ControlPlane({});
  private rewriteTable!: Rewrite;
  private readonly revisions: number[];
  private changes = 0;
  private faults = faultOf;
  private renew!: (index: number) => Promise<void>;
  private heartbeats?: ReturnType<typeof atRate>;

  constructor(readonly size: number) {
    this.revisions = Array(size).fill(0);
  }

  get faultyNodes() {
    return this.revisions.filter((revision, index) => this.faults(index, revision)).length;
  }

  async start(etcdData: string) {
    cpSync(etcdData, join(this.plane.folder, 'etcd'), { recursive: true });
    await this.plane.start();
    this.rewriteTable = await rewriterOf(this.plane, SOCKET_TABLES_PATH, `/registry/${API_GROUP}/sockettables`);
    const rewriteLease = await rewriterOf(this.plane, leasesPath(NAMESPACE), `/registry/leases/${NAMESPACE}`);
    this.renew = (index) => rewriteLease(leaseObject(index));
    await this.startAgents();
  }

  async startAgents() {
    await forRange(0, this.size, this.renew);
    this.heartbeats = atRate(this.size / HEARTBEAT_SECONDS, (turn) => this.renew(turn % this.size), BATCH_MS);
  }

  /** Every agent's last heartbeat comes at once, so that they also count as silent at once. */
  async stopAgents() {
    await this.heartbeats?.stop();
    await forRange(0, this.size, this.renew);
  }

  /** Rewrites the tables of all nodes whose fault changes, as fast as etcd takes them. */
  async setFaults(faults: typeof faultOf) {
    const before = this.faults;
    this.faults = faults;
    await forRange(0, this.size, async (index) => {
      const revision = this.revisions[index]!;
      if (before(index, revision) !== faults(index, revision))
        await this.rewriteTable(tableObject(index, revision, faults));
    });
  }

  /** Changes the table of the next node in turn. */
  async change() {
    const index = (this.changes++ * STRIDE) % this.size;
    const revision = ++this.revisions[index]!;
    await this.rewriteTable(tableObject(index, revision, this.faults));
    return { index, revision };
  }

  async stop() {
    try {
      await this.heartbeats?.stop();
    } finally {
      await this.plane.stop();
    }
  }
}
