import type { Catalog } from '@/lib/catalog/catalog';
import { isWildcard } from '@/lib/model/address';
import { exposureKey, isBeyondLoopback, RANDOM_PORT } from '@/lib/model/binding';
import type { OddNodes } from '@/lib/model/exposure';
import { groupBy, type NonEmpty } from '@/lib/model/group-by';
import { once } from '@/lib/model/once';
import { portKey } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { forEachYielding } from '@/lib/model/yielding';
import { alikeNodes, canShow, countNodes, type AlikeNodes } from '@/lib/views/alike-nodes';
import type { BoundPort } from '@/lib/views/bound-ports';
import { openNodePorts, withoutProxySockets } from '@/lib/views/node-ports';
import type { Snapshot } from '@/lib/views/snapshot';

export type Holding = { group: AlikeNodes; open: NonEmpty<BoundPort> };
export type Odd = Pick<OddNodes, 'kind' | 'pool' | 'of'> & { groups: AlikeNodes[] };
/** One owner's port, across the fleet. `first` is any one of its bindings. */
export type Exposed = { key: string; first: BoundPort; holdings: Holding[]; odd: Odd[] };

export const isNodePort = ({ binding }: BoundPort) => binding.knownFrom?.[0] === 'services';

const isFew = (count: number, of: number) => count > 0 && (count * 4 <= of || (count === 1 && of >= 3));
const isWide = ({ open }: Holding) =>
  open.some(({ binding: { address } }) => isWildcard(address) || address === 'public');

/** A runtime's socket on a forwarded port is a part of that forward. */
function beyondLoopback(open: BoundPort[] = []): BoundPort[] {
  const forwarded = open.some(({ binding }) => binding.knownFrom);
  return open.filter(({ binding }) => isBeyondLoopback(binding) && !(forwarded && binding.placeholder));
}

function oddIn(pool: string, members: AlikeNodes[], holdings: Holding[], { first }: Exposed): Odd[] {
  const having = holdings.map(({ group }) => group);
  const showing = (group: AlikeNodes) => canShow(group, first);
  const lacking = countNodes(members.filter(showing)) - countNodes(having.filter(showing));
  const of = countNodes(having) + lacking;
  if (isFew(countNodes(having), of)) return [{ kind: 'open', pool, of, groups: having }];

  // Where another owner has the port it is not closed, and that owner is the odd one.
  const hasOtherOwner = ({ ports }: AlikeNodes) =>
    first.port === RANDOM_PORT ? ports.has(`${first.protocol} `) : beyondLoopback(ports.get(portKey(first))).length > 0;
  const holders = isFew(lacking, of) && new Set(having);
  const closed = holders
    ? members.filter((group) => !holders.has(group) && showing(group) && !hasOtherOwner(group))
    : [];
  const wider = holdings.filter(isWide).map(({ group }) => group);
  const odd: Odd[] = closed.length ? [{ kind: 'closed', pool, of, groups: closed }] : [];
  if (isFew(countNodes(wider), countNodes(having)))
    odd.push({ kind: 'wider', pool, of: countNodes(having), groups: wider });
  return odd;
}

/** Every port that is open beyond loopback on a node in sight, by port and owner. */
export async function exposedPorts(snapshot: Snapshot, catalog: Catalog) {
  const nodePorts = openNodePorts(snapshot.services);
  const groups: AlikeNodes[] = [];
  const exposed = new Map<string, Exposed>();
  const byOwner = once((all: BoundPort[]) =>
    Array.from(
      groupBy(beyondLoopback(all), (each) => exposureKey(each, each.binding.owner)),
      ([key, open]) => {
        if (!exposed.has(key)) exposed.set(key, { key, first: open[0], holdings: [], odd: [] });
        return { port: exposed.get(key)!, open };
      },
    ),
  );
  await forEachYielding(await alikeNodes(snapshot, snapshot.rows, catalog), (alike) => {
    const group = withoutProxySockets(alike, nodePorts, catalog);
    groups.push(group);
    for (const all of group.ports.values())
      for (const { port, open } of byOwner(all)) port.holdings.push({ group, open });
  });

  const pools = groupBy(groups, ({ pool }) => pool);
  await forEachYielding(exposed.values(), (port) => {
    // A resolver's or a time client's socket looks the same, and comes and goes.
    if (port.first.port === RANDOM_PORT && port.first.protocol === 'udp') return;
    for (const [pool, holdings] of groupBy(port.holdings, ({ group }) => group.pool))
      port.odd.push(...oddIn(pool, pools.get(pool)!, holdings, port));
  });

  // A NodePort is the same on every node, so a pool is one group for it.
  const rowsOf = groupBy(snapshot.rows.filter(isSeen), ({ pool }) => pool);
  const wholePools = Array.from(pools, ([pool, [any]]) => ({
    ...any,
    nodes: rowsOf.get(pool)!.map(({ name }) => name),
  }));
  for (const first of wholePools.length ? [...nodePorts.values()].flat() : []) {
    const key = exposureKey(first, first.binding.owner);
    exposed.set(key, { key, first, holdings: wholePools.map((group) => ({ group, open: [first] })), odd: [] });
  }
  return [...exposed.values()];
}
