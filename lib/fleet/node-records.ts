import type { Catalog } from '@/lib/catalog/catalog';
import { diagnoseNode } from '@/lib/diagnosis/diagnose';
import { PeerTally, poolOf, type Peers } from '@/lib/diagnosis/peers';
import { ServicePorts } from '@/lib/diagnosis/service-ports';
import type { NodeRecord } from '@/lib/history/history';
import type { Verdict } from '@/lib/model/finding';
import type { NodeRow } from '@/lib/model/matrix';
import { compareNames } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';
import { nodeRow } from '@/lib/views/node-row';

export type DiagnosisSettings = { catalog: Catalog; poolLabel?: string };

/** A change to one Service affects every node, and all 5,000 at once would hold up each request for a second. */
export const AFFECTED_A_TURN = 200;

type Pool = { tally: PeerTally; peers: Peers; members: Set<string> };

/** A cluster's nodes, diagnosed again only where a change can reach: its own node, and its pool if expectations shift. */
export class NodeRecords {
  services: Service[] = [];
  private servicePorts = new ServicePorts([]);
  private readonly records = new Map<string, NodeRecord>();
  private readonly pools = new Map<string, Pool>();
  private readonly touchedPools = new Set<Pool>();
  private readonly outdated = new Set<string>();
  /** Those that have not changed themselves, but whose pool's expectations or the Services have. */
  private readonly affected = new Set<string>();
  private sortedNames?: string[];

  constructor(private readonly settings: DiagnosisSettings) {}

  get(name: string) {
    return this.records.get(name);
  }

  all() {
    return this.records.values();
  }

  rows(): NodeRow[] {
    this.sortedNames ??= [...this.records.keys()].sort(compareNames);
    return this.sortedNames.map((name) => this.records.get(name)!.row);
  }

  set(name: string, view: NodeView | undefined): NodeRecord | undefined {
    const old = this.records.get(name);
    if (!old !== !view) this.sortedNames = undefined;
    this.outdated.add(name);
    if (old) {
      const pool = this.touchPool(old.row.pool);
      pool.tally.remove(old.view);
      pool.members.delete(name);
    }
    if (!view) {
      this.records.delete(name);
      return undefined;
    }
    const record = { view, row: nodeRow(view, poolOf(view, this.settings.poolLabel), this.settings.catalog) };
    const pool = this.touchPool(record.row.pool);
    pool.tally.add(view);
    pool.members.add(name);
    this.records.set(name, record);
    return record;
  }

  setServices(services: Service[]) {
    this.services = services;
    this.servicePorts = new ServicePorts(services);
    for (const name of this.records.keys()) this.affected.add(name);
  }

  /** The verdicts of every node that has changed since the last call, and of the next affected ones. A removed node has none. */
  diagnoseOutdated(): Map<string, Verdict[]> {
    for (const pool of this.touchedPools) {
      const peers = pool.tally.peers();
      if (peers.signature !== pool.peers.signature) for (const name of pool.members) this.affected.add(name);
      pool.peers = peers;
    }
    const most = this.outdated.size + AFFECTED_A_TURN;
    for (const name of this.affected) if (this.outdated.add(name).size >= most) break;
    for (const name of this.outdated) this.affected.delete(name);
    const verdicts = new Map([...this.outdated].map((name) => [name, this.diagnose(name)]));
    this.touchedPools.clear();
    this.outdated.clear();
    return verdicts;
  }

  private diagnose(name: string): Verdict[] {
    const record = this.records.get(name);
    if (!record) return [];
    const { peers } = this.pools.get(record.row.pool)!;
    return diagnoseNode(record.view, { catalog: this.settings.catalog, peers, services: this.servicePorts });
  }

  private touchPool(name: string): Pool {
    let pool = this.pools.get(name);
    if (!pool) {
      const tally = new PeerTally(this.settings.catalog);
      pool = { tally, peers: tally.peers(), members: new Set() };
      this.pools.set(name, pool);
    }
    this.touchedPools.add(pool);
    return pool;
  }
}
