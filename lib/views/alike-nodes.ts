import type { Catalog } from '@/lib/catalog/catalog';
import { isBeyondLoopback, RANDOM_PORT, type ForwardSource } from '@/lib/model/binding';
import { addTo } from '@/lib/model/group-by';
import type { NodeRow } from '@/lib/model/matrix';
import { once } from '@/lib/model/once';
import { portKey, type Protocol } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { forEachYielding } from '@/lib/model/yielding';
import { boundPortsOf, patternSplitter, type BoundPort, type FixedPort } from './bound-ports';
import { forEachView } from './each-view';
import { nodeRow } from './node-row';
import { protocolAndOwner, RandomPorts } from './random-ports';
import type { Snapshot } from './snapshot';

/** Nodes of one pool that have the same ports open in the same way, whatever numbers their random ports have. */
export type AlikeNodes = {
  nodes: string[];
  pool: string;
  /** By `portKey`. An owner's random ports beyond loopback are one entry, on RANDOM_PORT. Those on loopback are left out. */
  ports: Map<string, BoundPort[]>;
  /** By `protocolAndOwner`: how many sockets lie in the ephemeral range, random or not. */
  ephemeral: Map<string, number>;
  unlisted: Protocol[];
  sources: ForwardSource[];
};

export const countNodes = (groups: Pick<AlikeNodes, 'nodes'>[]) =>
  groups.reduce((sum, { nodes }) => sum + nodes.length, 0);

/** Whether these nodes would show such a port if they had it. */
export const canShow = ({ unlisted, sources }: AlikeNodes, { protocol, binding: { knownFrom } }: BoundPort) =>
  knownFrom ? knownFrom.some((source) => sources.includes(source)) : !unlisted.includes(protocol);

/** Rows that release 0.1 stored have no bindings, and are made anew from their views. */
async function withBindings(snapshot: Snapshot, rows: NodeRow[], catalog: Catalog): Promise<NodeRow[]> {
  const lacking = new Map(rows.flatMap((row) => (row.users?.sources ? [] : [[row.name, row.pool] as const])));
  const remade = new Map<string, NodeRow>();
  await forEachView(snapshot, [...lacking.keys()], (view) =>
    remade.set(view.name, nodeRow(view, lacking.get(view.name)!, catalog)),
  );
  return rows.flatMap((row) => (lacking.has(row.name) ? (remade.get(row.name) ?? []) : row));
}

/** Numbers the ports that differ by node, with one number for random ports that are alike. */
function numbering(random: RandomPorts) {
  let last = 0;
  const exact = once((_json: string) => ++last);
  const ofOwner = once((_owner?: string): (BoundPort & { number: number })[] => []);
  return (open: BoundPort): number => {
    if (!random.isRandom(open)) return exact(JSON.stringify(open));
    const { protocol, binding, runsIn } = open;
    const known = ofOwner(binding.owner);
    const alike = known.find(
      (it) => it.protocol === protocol && it.binding.address === binding.address && it.runsIn === runsIn,
    );
    if (!alike) known.push({ ...open, number: ++last });
    return alike?.number ?? last;
  };
}

function firstOfItsKind(
  { pool, users }: NodeRow,
  fixed: FixedPort[],
  own: BoundPort[],
  random: RandomPorts,
): AlikeNodes {
  const { unlisted, sources = [] } = users!;
  const alike: AlikeNodes = { nodes: [], pool, ports: new Map(), ephemeral: new Map(), unlisted, sources };
  for (const { key, open } of fixed) alike.ports.set(key, open);
  for (const each of own) {
    const owner = protocolAndOwner(each);
    if (each.binding.ephemeral) alike.ephemeral.set(owner, (alike.ephemeral.get(owner) ?? 0) + 1);
    if (!random.isRandom(each)) addTo(alike.ports, portKey(each), each);
    else if (isBeyondLoopback(each.binding)) addTo(alike.ports, owner, { ...each, port: RANDOM_PORT });
  }
  return alike;
}

/** Each row's ports that may be random. Made anew for every request, a fleet's lists would bring on full garbage collections. */
const ownPorts = new WeakMap<NodeRow, BoundPort[]>();

/** Folds those of the rows that are in sight. A fleet has few kinds of node, so what follows is quick at any size. */
export async function alikeNodes(snapshot: Snapshot, rows: NodeRow[], catalog: Catalog): Promise<AlikeNodes[]> {
  const splitPattern = patternSplitter();
  const patterns = new Map<string, ReturnType<typeof splitPattern>>();
  const random = new RandomPorts();
  const seen = await withBindings(snapshot, rows.filter(isSeen), catalog);
  await forEachYielding(seen, (row) => {
    const { pattern, randomCells } = row.users!;
    if (!patterns.has(pattern)) patterns.set(pattern, splitPattern(row));
    if (!ownPorts.has(row)) {
      const others = row.randomCells.flatMap((cell, index) => boundPortsOf(cell, randomCells[index]!));
      ownPorts.set(row, patterns.get(pattern)!.ephemeral.concat(others));
    }
    random.addNode(ownPorts.get(row)!);
  });

  const numberOf = numbering(random);
  const groups = new Map<string, AlikeNodes>();
  await forEachYielding(seen, (row) => {
    const own = ownPorts.get(row)!;
    const { pattern, unlisted, sources } = row.users!;
    const { key: fixedKey, fixed } = patterns.get(pattern)!;
    const key = `${fixedKey} ${own.map(numberOf).sort((a, b) => a - b)} ${unlisted} ${sources} ${row.pool}`;
    if (!groups.has(key)) groups.set(key, firstOfItsKind(row, fixed, own, random));
    groups.get(key)!.nodes.push(row.name);
  });
  return [...groups.values()];
}
