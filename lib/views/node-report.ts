import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Catalog } from '@/lib/catalog/catalog';
import { judgeProbes } from '@/lib/diagnosis/probes';
import { describeRule, ruleTarget } from '@/lib/diagnosis/rule-wording';
import { Ledger } from '@/lib/ledger/ledger';
import { isPodUse, isRuleUse, type PortUse } from '@/lib/ledger/port-use';
import { isFault } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import type { NodeRow } from '@/lib/model/matrix';
import { qualifiedName } from '@/lib/model/names';
import type { NodeReport } from '@/lib/model/node-report';
import { comparePorts, portKey } from '@/lib/model/port';
import { isFullySeen } from '@/lib/model/sight';
import { sortFindings } from './finding-groups';
import { overlayFindings } from './overlay';
import { servicePortsOf } from './service-ports';
import type { Snapshot } from './snapshot';

const hasSockets = ({ sight, cells }: NodeRow) => sight === 'live' || (sight === 'capture' && cells.length > 0);

/** A healthy node of the same pool, with the pattern that most of them have. */
function typicalPeer({ rows, findings }: Snapshot, row: NodeRow): NodeRow | undefined {
  const faulty = new Set(findings.filter(isFault).map(({ node }) => node));
  const peers = rows.filter(
    (peer) => peer.pool === row.pool && peer !== row && hasSockets(peer) && !faulty.has(peer.name),
  );
  return [...groupBy(peers, ({ pattern }) => pattern).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

function differences(row: NodeRow, peer: NodeRow) {
  const [here, there] = [row, peer].map(({ cells }) =>
    groupBy(
      cells.filter(({ state }) => state !== 'declared'),
      portKey,
    ),
  );
  const ports = new Map(
    [...row.cells, ...peer.cells].map(({ protocol, port }) => [portKey({ protocol, port }), { protocol, port }]),
  );
  return [...ports]
    .map(([key, port]) => ({
      ...port,
      here: here?.get(key)?.[0].owners ?? null,
      there: there?.get(key)?.[0].owners ?? null,
    }))
    .filter(({ here, there }) => {
      // Neither an unreadable owner nor a port missing from a partial listing is a difference.
      if (here && there) return here.length > 0 && there.length > 0 && here.join() !== there.join();
      return here !== there && isFullySeen(here ? peer : row);
    })
    .sort(comparePorts);
}

function forwardsOf(use: PortUse) {
  const [rules = [], pod] = isPodUse(use) ? [use.rules, qualifiedName(use.pod)] : [isRuleUse(use) ? [use.rule] : []];
  const { protocol, port } = use;
  return rules.map((rule) => ({
    protocol,
    port,
    address: rule.address,
    rule: describeRule(rule),
    to: ruleTarget(rule),
    pod,
  }));
}

/** Reports on those of the named nodes that exist in the snapshot. */
export async function nodeReports(snapshot: Snapshot, names: string[], catalog: Catalog): Promise<NodeReport[]> {
  const reports: NodeReport[] = [];
  for (const view of await snapshot.views(names)) {
    // Each report searches the whole fleet for a peer, and an incident asks for hundreds.
    if (reports.length > 0) await nextTurn();
    const row = snapshot.rows.find(({ name }) => name === view.name);
    if (!row) continue;
    const findings = sortFindings(snapshot.findings.filter(({ node }) => node === view.name));
    const { cells, randomCells } = overlayFindings(row, findings);
    const peer = hasSockets(row) ? typicalPeer(snapshot, row) : undefined;
    const addresses = [...(view.addresses ?? []), ...(view.node?.addresses ?? [])];
    const ledger = new Ledger(view, catalog);
    reports.push({
      ...view,
      pool: row.pool,
      cells: [...cells, ...randomCells].sort(comparePorts),
      probes: judgeProbes(ledger).map(({ probe }) => probe),
      findings,
      servicePorts: servicePortsOf(snapshot.services).filter(({ address }) => !address || addresses.includes(address)),
      forwards: view.forwarding && ledger.uses.flatMap(forwardsOf),
      peer: peer && { name: peer.name, differences: differences(row, peer) },
    });
  }
  return reports;
}
