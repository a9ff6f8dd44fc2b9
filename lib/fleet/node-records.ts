import { isDeepStrictEqual } from 'node:util';
import { diagnoseNode, type DiagnosisSettings } from '@/lib/diagnosis/diagnose';
import { daemonSetOf, fromDaemonSets, restsOnDaemonSet } from '@/lib/diagnosis/expected';
import { PeerTally, type Peers } from '@/lib/diagnosis/peers';
import { poolOf } from '@/lib/diagnosis/pool';
import type { NodeRecord } from '@/lib/history/history';
import { ServiceUses } from '@/lib/ledger/service-uses';
import type { Finding, Verdict } from '@/lib/model/finding';
import { compareNames } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';
import type { DaemonSet } from '@/lib/model/placement';
import { withDoubts, type Doubts } from '@/lib/views/currency';
import { nodeRow } from '@/lib/views/node-row';
import { PoolMemory } from './pool-memory';

/** A change to one Service affects every node. It reaches this many in each update, so that a node's own change need not wait for all. */
export const AFFECTED_PER_UPDATE = 200;

type Pool = { tally: PeerTally; memory: PoolMemory; peers: Peers; members: Set<string> };

/**
 * A cluster's nodes, diagnosed again only where a change can reach: its own node, and its pool if expectations shift.
 * Diagnosis sees a change once it is staged, and readers once it is committed.
 */
export class NodeRecords {
  services: Service[] = [];
  private serviceUses = new ServiceUses([]);
  private readonly records = new Map<string, NodeRecord>();
  private readonly pools = new Map<string, Pool>();
  private readonly changedPools = new Set<Pool>();
  private readonly outdated = new Set<string>();
  /** Those that have not changed themselves, but whose pool's expectations or the Services have. */
  private readonly affected = new Set<string>();
  private staged = new Map<string, NodeRecord | undefined>();
  private stagedServices = this.services;
  private daemonSets: DaemonSet[] = [];
  private restored: Finding[] = [];
  private sortedNames?: string[];

  constructor(private readonly settings: DiagnosisSettings) {}

  get(name: string) {
    return this.records.get(name);
  }

  all() {
    return this.records.values();
  }

  sorted(): NodeRecord[] {
    this.sortedNames ??= [...this.records.keys()].sort(compareNames);
    return this.sortedNames.map((name) => this.records.get(name)!);
  }

  stage(name: string, view: NodeView | undefined, doubts: Doubts = {}) {
    const old = this.latest(name);
    this.outdated.add(name);
    if (old) {
      const pool = this.poolToChange(old.row.pool);
      if (pool.members.delete(name)) pool.tally.remove(old.view);
    }
    const { poolLabel, catalog } = this.settings;
    const record = view && { view, row: withDoubts(nodeRow(view, poolOf(view, poolLabel), catalog), doubts) };
    this.staged.set(name, record);
    if (!record) return;
    const pool = this.poolToChange(record.row.pool);
    pool.tally.add(record.view);
    pool.members.add(name);
  }

  /** What pools expect rests on the catalog. Every node must be staged again before the next diagnosis. */
  forgetPools() {
    this.pools.clear();
    this.changedPools.clear();
  }

  stageServices(services: Service[]) {
    this.stagedServices = services;
    this.serviceUses = new ServiceUses(services);
    this.affectAll();
  }

  /** Has every node diagnosed again, over the next updates. */
  affectAll() {
    for (const name of this.records.keys()) this.affected.add(name);
  }

  stageDaemonSets(daemonSets: DaemonSet[]) {
    // The many that run no expected component change no verdict, however often they roll out.
    const expected = this.settings.catalog.components.filter((component) => component.expected);
    const relevant = [...new Set(expected.flatMap((component) => daemonSetOf(component, daemonSets)))];
    if (isDeepStrictEqual(relevant, this.daemonSets)) return;
    this.daemonSets = relevant;
    for (const pool of this.pools.values()) this.changedPools.add(pool);
    this.affectAll();
  }

  /** A component that was missing before a restart is still expected after it. A DaemonSet speaks for itself. */
  restore(findings: Finding[]) {
    this.restored = findings.filter((finding) => finding.kind === 'missing-component' && !restsOnDaemonSet(finding));
  }

  /** Every node's view as it will be once committed. */
  stagedViews(): NodeView[] {
    return [...new Map([...this.records, ...this.staged]).values()].flatMap((record) => record?.view ?? []);
  }

  /** Whether the forwarding rules that are staged for a node differ from those before. */
  hasNewRules(name: string) {
    return !isDeepStrictEqual(this.latest(name)?.view.forwarding, this.records.get(name)?.view.forwarding);
  }

  /** Gives the nodes that changed. An undefined value was removed. */
  commit(): Map<string, NodeRecord | undefined> {
    const { staged } = this;
    for (const [name, record] of staged) {
      if (!record || !this.records.has(name)) this.sortedNames = undefined;
      if (record) this.records.set(name, record);
      else this.records.delete(name);
    }
    this.services = this.stagedServices;
    this.staged = new Map();
    return staged;
  }

  /** The verdicts of every node that has changed since the last call, and of the next affected ones. A removed node has none. */
  *diagnoseOutdated(now: number, everyPool: boolean): Generator<[name: string, Verdict[]]> {
    for (const { node, component, since } of this.restored.splice(0)) {
      const [record, known] = [this.latest(node ?? ''), this.settings.catalog.named(component)];
      if (record && known) this.poolToChange(record.row.pool).memory.restore(known, since ? Date.parse(since) : now);
    }
    // What a pool remembers also runs out with time.
    for (const pool of everyPool ? this.pools.values() : this.changedPools) {
      const peers = pool.memory.peers(pool.tally, this.daemonSets, now);
      if (peers.signature !== pool.peers.signature) for (const name of pool.members) this.affected.add(name);
      pool.peers = peers;
    }
    const most = this.outdated.size + AFFECTED_PER_UPDATE;
    for (const name of this.affected) if (this.outdated.add(name).size >= most) break;
    for (const name of this.outdated) this.affected.delete(name);
    for (const name of this.outdated) yield [name, this.diagnose(name)];
    this.changedPools.clear();
    this.outdated.clear();
  }

  private latest(name: string) {
    return this.staged.has(name) ? this.staged.get(name) : this.records.get(name);
  }

  private diagnose(name: string): Verdict[] {
    const record = this.latest(name);
    if (!record) return [];
    const { peers, memory } = this.pools.get(record.row.pool)!;
    const { settings, daemonSets, serviceUses: services } = this;
    const declared = fromDaemonSets(record.view, daemonSets, settings.catalog);
    for (const component of declared.keys()) memory.noteDaemonSet(component, daemonSets);
    return diagnoseNode(record.view, {
      catalog: settings.catalog,
      policy: settings.policy,
      peers,
      services,
      daemonSets,
    });
  }

  private poolToChange(name: string): Pool {
    let pool = this.pools.get(name);
    if (!pool) {
      const tally = new PeerTally(this.settings.catalog);
      pool = { tally, memory: new PoolMemory(), peers: tally.peers(), members: new Set() };
      this.pools.set(name, pool);
    }
    this.changedPools.add(pool);
    return pool;
  }
}
