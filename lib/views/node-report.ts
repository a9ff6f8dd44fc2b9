import { setImmediate as nextTurn } from 'node:timers/promises';
import { hasAddress } from '@/lib/catalog/behaviour/kube-proxy';
import type { Catalog } from '@/lib/catalog/catalog';
import { judgeProbes } from '@/lib/diagnosis/probes';
import { describeRule, ruleTarget } from '@/lib/diagnosis/forward-wording';
import { Ledger } from '@/lib/ledger/ledger';
import { isPodUse, isRuleUse, type PortUse } from '@/lib/ledger/port-use';
import { qualifiedName } from '@/lib/model/names';
import type { NodeReport } from '@/lib/model/node-report';
import { comparePorts } from '@/lib/model/port';
import { sortFindings } from './finding-groups';
import { overlayFindings } from './overlay';
import { againstPeer } from './peer-differences';
import { servicePortsOf } from './service-ports';
import type { Snapshot } from './snapshot';

function forwardsOf(use: PortUse) {
  const [rules = [], pod] = isPodUse(use) ? [use.rules, qualifiedName(use.pod)] : [isRuleUse(use) ? [use.rule] : []];
  const { protocol, port } = use;
  return rules.map((rule) => ({
    protocol,
    port,
    address: rule.address,
    lastPort: isRuleUse(use) ? rule.lastPort : undefined,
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
    const ledger = new Ledger(view, catalog);
    reports.push({
      ...view,
      pool: row.pool,
      cells: [...cells, ...randomCells].sort(comparePorts),
      probes: judgeProbes(ledger).map(({ probe }) => probe),
      findings,
      servicePorts: servicePortsOf(snapshot.services).filter(({ address }) => !address || hasAddress(view, address)),
      forwards: view.forwarding && ledger.uses.flatMap(forwardsOf),
      peer: againstPeer(snapshot, row, cells),
    });
  }
  return reports;
}
