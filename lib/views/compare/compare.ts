import { RANDOM_PORT } from '@/lib/model/binding';
import { CHANGE_KINDS, type Comparison, type Difference, type PortChange } from '@/lib/model/compare';
import { addTo, groupBy } from '@/lib/model/group-by';
import { comparePorts } from '@/lib/model/port';
import { forEachYielding } from '@/lib/model/yielding';
import type { AlikeNodes } from '@/lib/views/alike-nodes';
import { nodeLister } from '@/lib/views/node-list';
import { againstPool, type Report } from './against-pool';
import { diffNodes } from './port-diff';
import { readSides, type ReadSide } from './read-sides';
import { chooseSide, withoutOverlap, type CompareOptions, type Side, type SideChoice } from './side';
import { NO_POOL_BEFORE, NOT_IN_CAPTURE, notesOn, whyPartial, whyUnseen } from './unseen';

type Results = { report: Report; unseen(reason: string | undefined, nodes: string[]): void };

const byNode = (groups: AlikeNodes[]) => new Map(groups.flatMap((group) => group.nodes.map((node) => [node, group])));

/** Each node that is on both sides, against itself. */
async function comparePaired(
  before: ReadSide,
  after: ReadSide,
  { catalog }: CompareOptions,
  { report, unseen }: Results,
) {
  const earlier = byNode(before.groups);
  const pairs = after.groups.flatMap((group) =>
    Array.from(
      groupBy(group.nodes, (node) => earlier.get(node)),
      ([was, nodes]) => ({ was, group, nodes }),
    ),
  );
  await forEachYielding(pairs, ({ was, group, nodes }) => {
    if (!was) return;
    for (const difference of diffNodes(was, group, catalog)) report(difference, nodes);
    unseen(whyPartial(was, group), nodes);
  });
}

/**
 * Each node that is only on the after side, against its pool before. A pool that is new is compared with the pools
 * that are gone, which also serves two nodes, two pools and two clusters. Gives the pools that were compared with.
 */
async function compareJoined(
  before: ReadSide,
  after: ReadSide,
  { catalog }: CompareOptions,
  { report, unseen }: Results,
) {
  const poolsOf = ({ rows }: Side) => new Set(rows.map(({ pool }) => pool));
  const [poolsBefore, poolsAfter] = [poolsOf(before), poolsOf(after)];
  const gone = [...poolsBefore].filter((pool) => !poolsAfter.has(pool));
  const disjoint = !after.rows.some(({ name }) => before.names.has(name));
  const used = new Set<string>();
  for (const [pool, groups] of groupBy(after.groups, ({ pool }) => (poolsBefore.has(pool) ? pool : undefined))) {
    const joined = groups
      .map((group) => ({ ...group, nodes: group.nodes.filter((node) => !before.names.has(node)) }))
      .filter(({ nodes }) => nodes.length > 0);
    if (joined.length === 0) continue;
    const pools = pool === undefined ? gone : [pool];
    const earlier = before.groups.filter((group) => pools.includes(group.pool));
    const bestSeen = earlier.toSorted((a, b) => a.unlisted.length - b.unlisted.length)[0];
    for (const group of joined) unseen(bestSeen ? whyPartial(bestSeen, group) : NO_POOL_BEFORE, group.nodes);
    await againstPool({ before: earlier, joined, after: groups, disjoint }, catalog, report);
    for (const name of pools) used.add(name);
  }
  return used;
}

const inOrder = (a: PortChange, b: PortChange) =>
  Number(!a.danger) - Number(!b.danger) ||
  CHANGE_KINDS.indexOf(a.change) - CHANGE_KINDS.indexOf(b.change) ||
  comparePorts(a, b) ||
  b.nodeCount - a.nodeCount;

/** What differs between two sides, folded across nodes. */
export async function compare(
  beforeChoice: SideChoice,
  afterChoice: SideChoice,
  options: CompareOptions,
): Promise<Comparison> {
  const sides = withoutOverlap(await chooseSide(beforeChoice, options), await chooseSide(afterChoice, options));
  const [before, after] = await readSides(sides, options.catalog);

  const changes = new Map<string, string[][]>();
  const unseen = new Map<string, string[][]>();
  const results: Results = {
    report: (difference, nodes) => addTo(changes, JSON.stringify(difference), nodes),
    unseen: (reason, nodes) => reason && addTo(unseen, reason, nodes),
  };
  await comparePaired(before, after, options, results);
  const replaced = await compareJoined(before, after, options, results);
  const everyNode = [...after.names].filter((name) => after.seen.has(name));
  for (const difference of after.seen.size ? diffNodes(before.nodePorts, after.nodePorts, options.catalog) : [])
    results.report(difference, everyNode);

  for (const row of after.rows) if (!after.seen.has(row.name)) results.unseen(whyUnseen(row, 'after'), [row.name]);
  for (const row of before.rows) {
    if (after.seen.has(row.name) && !before.seen.has(row.name)) results.unseen(whyUnseen(row, 'before'), [row.name]);
    if (after.captured && !after.node && !after.pool && !after.names.has(row.name) && !replaced.has(row.pool))
      results.unseen(NOT_IN_CAPTURE, [row.name]);
  }

  const list = nodeLister([...after.names, ...before.names], options.names);
  const all = Array.from(changes, ([key, nodes]) => ({ ...(JSON.parse(key) as Difference), ...list(nodes) })).sort(
    inOrder,
  );
  const joined = [...after.names].filter((name) => !before.names.has(name));
  return {
    before: before.about,
    after: after.about,
    changes: all.filter(({ port }) => port !== RANDOM_PORT),
    randomPorts: all.filter(({ port }) => port === RANDOM_PORT),
    paired: after.names.size - joined.length,
    joined: list([joined]),
    left: list([[...before.names].filter((name) => !after.names.has(name))]),
    unseen: Array.from(unseen, ([reason, nodes]) => ({
      reason,
      onBeforeSide: reason === NOT_IN_CAPTURE || undefined,
      ...list(nodes),
    })),
    notes: notesOn(before, after),
  };
}
