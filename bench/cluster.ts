import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ControlPlane, NAMESPACE } from '@/e2e/lab/control-plane';
import { API_GROUP, leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { leaseObject, nodeName } from './fleet-objects';
import { faultOf, tableObject } from './fleet-table';
import { atRate, forRange } from './pace';
import { Rewriter } from './rewriter';

const HEARTBEAT_SECONDS = 30;
/** A prime, so that changes in a row fall on nodes far apart, and all nodes get theirs. */
const STRIDE = 7919;

/** A running copy of a loaded cluster, with the heartbeats of its agents. */
export class BenchCluster {
  readonly plane = new ControlPlane({});
  private readonly leases = new Rewriter(this.plane, {
    apiPath: leasesPath(NAMESPACE),
    etcdPrefix: `/registry/leases/${NAMESPACE}`,
  });
  private readonly tables = new Rewriter(this.plane, {
    apiPath: SOCKET_TABLES_PATH,
    etcdPrefix: `/registry/${API_GROUP}/sockettables`,
  });
  private readonly revisions: number[];
  private changes = 0;
  private heartbeats?: ReturnType<typeof atRate>;

  constructor(readonly size: number) {
    this.revisions = Array(size).fill(0);
  }

  get faultyNodes() {
    return this.revisions.filter((revision, index) => faultOf(index, revision)).length;
  }

  async start(etcdData: string) {
    cpSync(etcdData, join(this.plane.folder, 'etcd'), { recursive: true });
    await this.plane.start();
    const renew = (index: number) => this.leases.rewrite(nodeName(index), leaseObject(index).spec);
    await forRange(0, this.size, renew);
    this.heartbeats = atRate(this.size / HEARTBEAT_SECONDS, (turn) => renew(turn % this.size));
  }

  /** Changes the table of the next node in turn. */
  async change() {
    const index = (this.changes++ * STRIDE) % this.size;
    const revision = ++this.revisions[index]!;
    await this.tables.rewrite(nodeName(index), tableObject(index, revision).spec);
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
