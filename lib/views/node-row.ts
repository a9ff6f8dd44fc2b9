import { LRUCache } from 'lru-cache';
import { hasAddress } from '@/lib/catalog/behaviour/kube-proxy';
import type { Catalog } from '@/lib/catalog/catalog';
import { judgeProbes } from '@/lib/diagnosis/probes';
import { ruleName } from '@/lib/diagnosis/forward-wording';
import { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse, isRuleUse, type PortUse, type RuleUse } from '@/lib/ledger/port-use';
import { workloadName } from '@/lib/model/workload';
import { isLoopback } from '@/lib/model/address';
import { probeVerdictSchema, type Cell, type NodeRow, type PortUsers } from '@/lib/model/matrix';
import { socketOwnerNames } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { comparePorts, DEFAULT_EPHEMERAL_RANGE, PROTOCOLS } from '@/lib/model/port';
import { bindingsOf, forwardSourcesOf } from './bindings';
import { asLastSeen } from './currency';
import { digest } from './digest';
import { portUsersOn } from './port-users';

/** Past this many unremarkable ports, the rest fold in with the random ones, so that one node cannot flood the matrix. */
const MAX_PLAIN_CELLS = 250;

/** A fleet has few patterns, so its rows share their cells. */
const patterns = new LRUCache<string, Cell[]>({ max: 1000 });
const userPatterns = new LRUCache<string, PortUsers[]>({ max: 1000 });

/** More addresses than this are a pod network's or a proxy's, and are left to the view. */
const MAX_ADDRESSES = 16;

const ruleCell = ({ protocol, port, rule }: RuleUse): Cell => ({
  protocol,
  port,
  state: 'forwarded',
  owners: [ruleName(rule).replace(/^a /, '')],
  read: true,
});

/** A connection counts too: it is reported only on a port that matters, and makes a bind fail as a listener does. */
function cellOf(uses: PortUse[]): Cell | undefined {
  const { protocol, port } = uses[0]!;
  const sockets = uses.filter(isHeld).map(({ socket }) => socket);
  const [declared, rule] = [uses.find(isPodUse), uses.find(isRuleUse)];
  const read = ((rule || declared?.rules?.length) && { read: true }) || undefined;
  if (sockets.length === 0) {
    if (declared) return { protocol, port, state: declared.how, owners: [workloadName(declared.pod)], ...read };
    return rule && ruleCell(rule);
  }
  const owners = [...new Set(sockets.flatMap(socketOwnerNames))].sort();
  const cell: Cell = { protocol, port, state: 'owned', owners, ...read };
  if (sockets.every(({ address }) => isLoopback(address))) cell.loopback = true;
  return cell;
}

function addressesOf(view: NodeView): string[] | undefined {
  const all = new Set([...(view.node?.addresses ?? []), ...(view.addresses ?? [])]);
  return all.size > MAX_ADDRESSES
    ? undefined
    : [...all].filter((address) => !isLoopback(address) && hasAddress(view, address));
}

/** A row has no Services and no findings, so that it changes only with its own node. */
export function nodeRow(view: NodeView, pool: string, catalog: Catalog): NodeRow {
  const ledger = new Ledger(view, catalog);
  const probes = judgeProbes(ledger).map(({ probe }) => probe);
  const cells: Cell[] = [];
  const randomCells: Cell[] = [];
  const usersOf = portUsersOn(view);
  const users: PortUsers[] = [];
  const randomUsers: PortUsers[] = [];
  let plain = 0;
  for (const uses of [...ledger.byPort.values()].sort(([a], [b]) => comparePorts(a, b))) {
    const cell = cellOf(uses);
    if (!cell) continue;
    const verdicts = probes.flatMap(({ port, verdict }) => (port === cell.port ? verdict : []));
    if (verdicts.length && cell.protocol === 'tcp' && cell.state === 'owned')
      cell.probe = probeVerdictSchema.options.find((worst) => verdicts.includes(worst));
    const known =
      uses.some(isPodUse) ||
      catalog.entriesOn(cell).some(({ name, nameOnly }) => !nameOnly || cell.owners.includes(name));
    const folded = !known && (cell.port >= DEFAULT_EPHEMERAL_RANGE.from || ++plain > MAX_PLAIN_CELLS);
    (folded ? randomCells : cells).push(cell);
    const { runsIn, declaredBy } = usersOf(uses);
    (folded ? randomUsers : users).push({ runsIn, declaredBy, bindings: bindingsOf(uses, ledger) });
  }

  const pattern = digest(cells);
  if (!patterns.has(pattern)) patterns.set(pattern, cells);
  const userPattern = digest([pattern, users]);
  if (!userPatterns.has(userPattern)) userPatterns.set(userPattern, users);
  const addresses = addressesOf(view);
  const ranges = ledger.ranges.map((use) => ({ ...ruleCell(use), lastPort: use.rule.lastPort! }));
  const row: NodeRow = {
    name: view.name,
    pool,
    sight: view.sight,
    ...(view.heardAt && { heardAt: view.heardAt }),
    partial: !view.complete.tcp || !view.complete.udp,
    ...(view.node?.ready === false && { notReady: true }),
    ...(addresses && { addresses }),
    ...(ranges.length > 0 && { ranges }),
    pattern,
    cells: patterns.get(pattern) ?? cells,
    randomCells,
    users: {
      pattern: userPattern,
      cells: userPatterns.get(userPattern) ?? users,
      randomCells: randomUsers,
      unlisted: PROTOCOLS.filter((protocol) => !view.complete[protocol]),
      sources: forwardSourcesOf(view),
    },
  };
  return view.sight === 'stale' ? asLastSeen(row) : row;
}
