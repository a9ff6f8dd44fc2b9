import { isFault } from '@/lib/model/finding';
import { groupBy, uniqueBy } from '@/lib/model/group-by';
import { isFaultState, type Cell, type NodeRow } from '@/lib/model/matrix';
import type { NodeReport } from '@/lib/model/node-report';
import { comparePorts, portKey } from '@/lib/model/port';
import { listsAll } from '@/lib/model/sight';
import type { Snapshot } from './snapshot';

type Peer = NonNullable<NodeReport['peer']>;

const hasSockets = ({ sight, cells }: NodeRow) => sight === 'live' || (sight === 'capture' && cells.length > 0);

/** A healthy node of the same pool, with the pattern that most of them have. */
function typicalPeer({ rows, findings }: Snapshot, row: NodeRow): NodeRow | undefined {
  const faulty = new Set(findings.filter(isFault).map(({ node }) => node));
  const peers = rows.filter(
    (peer) => peer.pool === row.pool && peer !== row && hasSockets(peer) && !peer.notReady && !faulty.has(peer.name),
  );
  return [...groupBy(peers, ({ pattern }) => pattern).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

const byPort = (cells: Cell[]) =>
  new Map(cells.filter(({ state }) => state !== 'declared').map((cell) => [portKey(cell), cell]));

/** `cells` are the row's own with its findings laid over them, since the same owner may hold a port in a faulty way. */
function differences(row: NodeRow, cells: Cell[], peer: NodeRow): Peer['differences'] {
  const [ours, theirs] = [byPort([...row.cells, ...row.randomCells]), byPort([...peer.cells, ...peer.randomCells])];
  const states = byPort(cells);
  return uniqueBy([...cells, ...peer.cells], portKey)
    .sort(comparePorts)
    .flatMap(({ protocol, port }) => {
      const key = portKey({ protocol, port });
      const [here, there, state] = [ours.get(key), theirs.get(key), states.get(key)?.state];
      const fault = state && isFaultState(state) ? state : undefined;
      const bothHeld = here?.state === 'owned' && there?.state === 'owned';
      const loopback = !bothHeld || here.loopback === there.loopback ? undefined : here.loopback ? 'here' : 'there';
      // Neither an unreadable owner nor a port missing from a partial listing is a difference.
      const otherOwners =
        here && there
          ? here.owners.length > 0 && there.owners.length > 0 && here.owners.join() !== there.owners.join()
          : here !== there && listsAll(here ? peer : row, protocol);
      if (!fault && !loopback && !otherOwners) return [];
      const ownersOn = (cell: Cell | undefined, node: NodeRow) =>
        cell?.owners ?? (listsAll(node, protocol) ? null : []);
      return { protocol, port, here: ownersOn(here, row), there: ownersOn(there, peer), fault, loopback } as const;
    });
}

export function againstPeer(snapshot: Snapshot, row: NodeRow, cells: Cell[]): Peer | undefined {
  const peer = hasSockets(row) ? typicalPeer(snapshot, row) : undefined;
  return peer && { name: peer.name, differences: differences(row, cells, peer) };
}
