import { compareSeverity, isFault, type Finding } from '@/lib/model/finding';
import type { Lead } from '@/lib/model/lead';
import type { NodeRow } from '@/lib/model/matrix';
import { portKey } from '@/lib/model/port';
import { isSeen, listsAll } from '@/lib/model/sight';
import { forEachFacts } from '@/lib/views/each-facts';
import type { Snapshot } from '@/lib/views/snapshot';
import { snapshotCache } from '@/lib/views/snapshot-cache';
import { compareNodes } from './compare-nodes';
import { Tally } from './tally';

/** At most this share of the faults that pick their nodes at random get a lead. The second comparison takes a part of it. */
const FALSE_LEADS = 0.04;
const FALSE_LEADS_BEYOND_POOLS = 0.01;

/** Nodes on which the fault would show, and which have neither it nor a fault that it could be mistaken for. */
function healthyRows({ rows, findings }: Snapshot, example: Finding): NodeRow[] {
  const ports = new Set(example.ports.map(portKey));
  // Without these exceptions, one accepted warning on every node would leave no node to compare with.
  const counts = (other: Finding) =>
    other.group === example.group ||
    (isFault(other) &&
      (other.ports.some((port) => ports.has(portKey(port))) ||
        (other.state !== 'silenced' && compareSeverity(other, example) <= 0)));
  const faulty = new Set(findings.filter(counts).map(({ node }) => node));
  const showsPorts = (row: NodeRow) => isSeen(row) && example.ports.every(({ protocol }) => listsAll(row, protocol));
  return rows.filter((row) => !faulty.has(row.name) && showsPorts(row));
}

async function findLeads(snapshot: Snapshot, group: string): Promise<Lead[]> {
  const members = snapshot.findings.filter((finding) => finding.group === group && finding.node !== null);
  const [example] = members;
  const healthy = example ? healthyRows(snapshot, example) : [];
  if (!example || healthy.length === 0) return [];
  const faulty = new Set(members.map(({ node }) => node));
  const named = [example.holder, example.subject].flatMap((name) => name || []);
  async function compare(rows: NodeRow[], among: Lead['among'], falseLeads: number) {
    const others = new Set(rows.map(({ name }) => name));
    const tally = new Tally();
    await forEachFacts(snapshot, (node, facts) => {
      if (faulty.has(node)) tally.add(facts, 'faulty');
      else if (others.has(node)) tally.add(facts, 'healthy');
    });
    return compareNodes(tally, { among, falseLeads, named });
  }

  // Other pools differ in much that has no bearing on the fault, so they are asked only where the peers tell nothing.
  const pools = new Set(snapshot.rows.flatMap(({ name, pool }) => (faulty.has(name) ? pool : [])));
  const peers = healthy.filter(({ pool }) => pools.has(pool));
  if (peers.length === 0 || peers.length === healthy.length) return compare(healthy, 'cluster', FALSE_LEADS);
  const leads = await compare(peers, 'pool', FALSE_LEADS - FALSE_LEADS_BEYOND_POOLS);
  return leads.length ? leads : compare(healthy, 'cluster', FALSE_LEADS_BEYOND_POOLS);
}

const cached = snapshotCache<Lead[]>();

/** What separates a group's nodes, in any state, from healthy ones. Best first, and empty where chance would explain it. */
export const commonOf = (snapshot: Snapshot, group: string): Promise<Lead[]> =>
  cached(snapshot, { group }, () => findLeads(snapshot, group));
