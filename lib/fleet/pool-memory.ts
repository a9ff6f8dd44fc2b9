import ms from 'ms';
import type { Component } from '@/lib/catalog/component';
import { daemonSetOf } from '@/lib/diagnosis/expected';
import type { PeerTally, Peers } from '@/lib/diagnosis/peers';
import type { DaemonSet } from '@/lib/model/placement';

/** For how long a pool still expects a component that most of its nodes have lost. */
export const REMEMBERED_MS = ms('24h');

/** What a pool ran until recently, so that a fault which spreads to most of it does not become the norm. */
export class PoolMemory {
  /** The most nodes that ran it at once, and when fewer than half did. */
  private readonly ran = new Map<Component, { nodes: number; lostAt?: number }>();
  /** Whether a DaemonSet object was seen, or only its pods. */
  private readonly fromDaemonSet = new Map<Component, { removedAt?: number; listed: boolean }>();

  /** A DaemonSet says itself where it should run, so what the pool ran counts for nothing once it is gone. */
  noteDaemonSet(component: Component, daemonSets: DaemonSet[]) {
    const listed = this.fromDaemonSet.get(component)?.listed || daemonSetOf(component, daemonSets).length > 0;
    this.fromDaemonSet.set(component, { ...this.fromDaemonSet.get(component), listed });
  }

  /** From a finding that was open before a restart. */
  restore(component: Component, lostAt: number) {
    this.ran.set(component, { nodes: Infinity, lostAt: Math.min(lostAt, this.ran.get(component)?.lostAt ?? lostAt) });
  }

  peers(tally: PeerTally, daemonSets: DaemonSet[], now: number): Peers {
    const peers = tally.peers();
    const { size, running } = tally.counts();
    // One node is no pool, and a few odd ones that reported first are no majority once the others have.
    const isMost = (nodes: number) => nodes > 1 && 2 * nodes >= size - 1;
    for (const [component, nodes] of running) {
      const before = this.ran.get(component);
      if (isMost(nodes))
        this.ran.set(component, { nodes: before?.lostAt ? nodes : Math.max(nodes, before?.nodes ?? 0) });
    }
    for (const [component, record] of this.ran) {
      if (!isMost(running.get(component) ?? 0) && now - (record.lostAt ??= now) >= REMEMBERED_MS)
        this.ran.delete(component);
    }
    for (const [component, record] of this.fromDaemonSet) {
      record.removedAt =
        record.listed && !daemonSetOf(component, daemonSets).length ? (record.removedAt ?? now) : undefined;
      if (now - (record.removedAt ?? now) >= REMEMBERED_MS) this.fromDaemonSet.delete(component);
    }

    const recent = [...this.ran].flatMap(([component, { nodes }]) => (isMost(nodes) ? component : []));
    const daemonSetOnly = [...this.fromDaemonSet].flatMap(([component, { removedAt }]) =>
      removedAt !== undefined || !peers.expected.includes(component) ? component : [],
    );
    const signature = [peers.signature, ...[recent, daemonSetOnly].map((some) => some.map(({ name }) => name))].join(
      '\n',
    );
    return { ...peers, signature, recent, daemonSetOnly };
  }
}
