import type { Catalog } from '@/lib/catalog/catalog';
import type { Difference } from '@/lib/model/compare';
import { addTo } from '@/lib/model/group-by';
import { once } from '@/lib/model/once';
import { forEachYielding } from '@/lib/model/yielding';
import { canShow, countNodes, type AlikeNodes } from '@/lib/views/alike-nodes';
import type { BoundPort } from '@/lib/views/bound-ports';
import { diffPort } from './port-diff';

export type Report = (difference: Difference, nodes: string[]) => void;

/** A pod that runs on a few nodes of a pool moves between them. Only a jump between these shares is a change. */
const FEW = 1 / 4;
const MOST = 3 / 4;

/** The ports of a set of nodes. */
class PoolPorts {
  /** By port, then by the way in which it is open. */
  readonly ways = new Map<string, Map<string, AlikeNodes[]>>();
  private readonly showing = new Map<string, { groups: AlikeNodes[]; size: number }>();

  private constructor(readonly groups: AlikeNodes[]) {}

  static async of(groups: AlikeNodes[]) {
    const pool = new PoolPorts(groups);
    const wayOf = once((open: BoundPort[]) => JSON.stringify(open));
    await forEachYielding(groups, (group) => {
      for (const [key, open] of group.ports) {
        if (!pool.ways.has(key)) pool.ways.set(key, new Map());
        addTo(pool.ways.get(key)!, wayOf(open), group);
      }
    });
    return pool;
  }

  /** The commonest way first. */
  readonly holders = once((key: string) =>
    [...(this.ways.get(key)?.values() ?? [])].sort((a, b) => countNodes(b) - countNodes(a)),
  );

  /** Of the nodes that would show this port. */
  shareOf(holders: AlikeNodes[], open: BoundPort): number {
    const count = countNodes(holders);
    return count && count / Math.max(count, this.thatShow(open).size);
  }

  lacking(key: string, open: BoundPort) {
    return this.thatShow(open).groups.find(({ ports }) => !ports.has(key));
  }

  private thatShow(open: BoundPort) {
    const kind = String(open.binding.knownFrom ?? open.protocol);
    if (!this.showing.has(kind)) {
      const groups = this.groups.filter((group) => canShow(group, open));
      this.showing.set(kind, { groups, size: countNodes(groups) });
    }
    return this.showing.get(kind)!;
  }
}

type Pools = {
  before: AlikeNodes[];
  /** The nodes to judge, and the whole pool that they are in. */
  joined: AlikeNodes[];
  after: AlikeNodes[];
  /** No node is on both sides, as for two pools. A port of only a few nodes before is then a difference too. */
  disjoint: boolean;
};

/** Compares nodes that have no earlier self with the nodes that they should look like. */
export async function againstPool(pools: Pools, catalog: Catalog, report: Report) {
  const before = await PoolPorts.of(pools.before);
  const joined = await PoolPorts.of(pools.joined);
  const after = pools.disjoint ? joined : await PoolPorts.of(pools.after);
  const compare = (earlier: AlikeNodes, group: AlikeNodes, key: string) => {
    for (const difference of diffPort(earlier, group, key, catalog)) report(difference, group.nodes);
  };

  await forEachYielding(joined.ways, ([key, ways]) => {
    for (const [way, groups] of ways) {
      const open = groups[0]!.ports.get(key)![0]!;
      const holders = before.holders(key);
      const alike = holders.filter(([earlier]) => diffPort(earlier!, groups[0]!, key, catalog).length === 0).flat();
      const spread = before.shareOf(alike, open) <= FEW && after.shareOf(after.ways.get(key)!.get(way)!, open) >= MOST;
      if (alike.length > 0 && !spread) continue;
      const usual = before.shareOf(holders.flat(), open) > 1 / 2 ? holders[0]![0] : before.lacking(key, open);
      if (usual) for (const group of groups) compare(usual, group, key);
    }
  });

  await forEachYielding(before.ways.keys(), (key) => {
    const holders = before.holders(key);
    const usual = holders[0]![0]!;
    const open = usual.ports.get(key)![0]!;
    const [was, is] = [before.shareOf(holders.flat(), open), after.shareOf(after.holders(key).flat(), open)];
    if (was === 1 || (was >= MOST && is <= FEW)) {
      for (const group of joined.groups) if (!group.ports.has(key)) compare(usual, group, key);
    } else if (pools.disjoint && is === 0) {
      const without = joined.lacking(key, open);
      for (const group of without ? holders.flat() : [])
        for (const closed of diffPort(group, without!, key, catalog))
          report({ ...closed, onBeforeSide: true }, group.nodes);
    }
  });
}
