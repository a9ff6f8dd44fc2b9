import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import type { ServiceUses } from '@/lib/ledger/service-uses';
import { compareText } from '@/lib/model/compare-text';
import type { NodeView } from '@/lib/model/node-view';
import type { OwnerPorts, PolicyReview, PolicyRule } from '@/lib/model/policy';
import { ephemeralRangeOf } from '@/lib/model/policy-port';
import type { PortRange } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { looksRandom, openPortsOf, openServicePort, type OpenPort } from './open-ports';
import { ownerOfUse } from './owners';
import { isBreach, type Policy, type PolicyNode } from './policy';

const MOST_LISTED = 100;

/** Counts the nodes on which each owner has each port. */
class OwnerPortTally {
  private readonly entries = new Map<string, OwnerPorts & { lastNode?: string }>();

  add({ use, protocol, port }: OpenPort, ledger: Ledger) {
    const about = {
      owner: ownerOfUse(use, ledger),
      port: `${protocol}/${looksRandom(use, ledger) ? 'ephemeral' : port}`,
    };
    const key = `${about.port} ${about.owner}`;
    const entry = this.entries.get(key) ?? { ...about, nodeCount: 0 };
    if (entry.lastNode !== ledger.view.name) entry.nodeCount++;
    this.entries.set(key, Object.assign(entry, { lastNode: ledger.view.name }));
  }

  list(): OwnerPorts[] {
    return [...this.entries]
      .sort(([a, first], [b, second]) => second.nodeCount - first.nodeCount || compareText(a, b))
      .slice(0, MOST_LISTED)
      .map(([, { lastNode, ...entry }]) => entry);
  }
}

/** Lays a policy against nodes, one at a time, so that a fleet's views need not be in memory together. */
export class PolicyReviewer {
  private nodeCount = 0;
  private unseenCount = 0;
  private readonly using = new Map<PolicyRule, number>();
  /** One rule for each distinct selector, with the nodes that it covers. */
  private readonly selectors: Map<string | undefined, { rule: PolicyRule; nodes: number }>;
  private readonly ranges = new Map<string, PortRange>();
  private readonly notAllowed = new OwnerPortTally();
  private readonly unverified = new OwnerPortTally();

  constructor(
    private readonly policy: Policy,
    private readonly catalog: Catalog,
    private readonly services: ServiceUses,
  ) {
    this.selectors = new Map(policy.file.rules.map((rule) => [rule.nodes, { rule, nodes: 0 }]));
  }

  add(view: NodeView) {
    const { policy } = this;
    if (view.sight === 'not-covered') return;
    this.nodeCount++;
    if (!isSeen(view) || !view.complete.tcp || !view.complete.udp) this.unseenCount++;
    if (view.ephemeralRange) this.ranges.set(JSON.stringify(view.ephemeralRange), view.ephemeralRange);
    for (const each of this.selectors.values()) if (policy.appliesTo(each.rule, view) !== false) each.nodes++;

    const ledger = new Ledger(view, this.catalog, this.services);
    const used = new Set<PolicyRule>();
    for (const open of openPortsOf(ledger)) {
      for (const rule of this.rulesUsedBy(open, view)) used.add(rule);
      const judgement = policy.judge(open, view);
      if (judgement.verdict === 'unverified') this.unverified.add(open, ledger);
      else if (isBreach(judgement) && open.use.how === 'held' && open.exposure !== 'loopback')
        this.notAllowed.add(open, ledger);
    }
    for (const rule of used) this.using.set(rule, (this.using.get(rule) ?? 0) + 1);
  }

  result(): PolicyReview {
    const { policy, nodeCount, unseenCount, ranges } = this;
    const ofServices = new Set(this.services.all.flatMap((use) => this.rulesUsedBy(openServicePort(use), {})));
    return {
      nodeCount,
      unseenCount,
      strict: policy.file.strict,
      rules: policy.file.rules.map((rule) => {
        const nodesCovered = this.selectors.get(rule.nodes)!.nodes;
        const nodesUsing = ofServices.has(rule) ? nodesCovered : (this.using.get(rule) ?? 0);
        return { ...rule, expired: policy.hasExpired(rule), nodesCovered, nodesUsing };
      }),
      ephemeralRanges: ranges.size ? [...ranges.values()].sort((a, b) => a.from - b.from) : [ephemeralRangeOf({})],
      notAllowed: this.notAllowed.list(),
      unverified: this.unverified.list(),
    };
  }

  private rulesUsedBy(open: OpenPort<unknown>, node: PolicyNode): PolicyRule[] {
    return this.policy.rulesOn(open, node).filter(({ owner }) => owner === undefined || open.isOwner(owner) !== false);
  }
}
