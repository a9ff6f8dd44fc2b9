import { isWider } from '@/lib/model/address-exposure';
import { addTo } from '@/lib/model/group-by';
import { parseLabelSelector } from '@/lib/model/label-selector';
import type { NodeView } from '@/lib/model/node-view';
import { once } from '@/lib/model/once';
import type { PolicyFile, PolicyPort, PolicyRule } from '@/lib/model/policy';
import { ephemeralRangeOf } from '@/lib/model/policy-port';
import { inRange, type PortRange } from '@/lib/model/port';
import type { OpenPort } from './open-ports';

export type Breach = 'new-port' | 'wrong-owner' | 'wider-address' | 'expired';

/**
 * - `allowed`: by `rule`, or without one because it is on loopback.
 * - `unverified`: `rule` may allow it, but the owner or the node's labels are not known. Without a rule, it may be a client.
 * - A breach comes with the rule that is nearest to allowing it, if there is one.
 */
export type Judgement = { verdict: 'allowed' | 'unverified' | Breach; rule?: PolicyRule };
export type Breached = { verdict: Breach; rule?: PolicyRule };

export const isBreach = (judgement: Judgement): judgement is Breached =>
  judgement.verdict !== 'allowed' && judgement.verdict !== 'unverified';

export type PolicyNode = Pick<NodeView, 'node' | 'ephemeralRange'>;
type Entry = { rule: PolicyRule; port: PolicyPort };

const BEST_FIRST = ['allowed', 'unverified', 'expired', 'wider-address', 'wrong-owner', 'new-port'];
const DAY_MS = 86_400_000;
/** Ranges are looked up by blocks of this many port numbers. */
const BLOCK = 32;
const NONE: Entry[] = [];

/** A rule that names a day holds to the end of it. */
const endOf = ({ expires }: PolicyRule) =>
  expires === undefined ? Infinity : Date.parse(expires) + (expires.includes('T') ? 0 : DAY_MS);

/** A policy at one moment. It has no clock: `at` gives it for a later one. */
export class Policy {
  private readonly byNumber = new Map<number, Entry[]>();
  private readonly ranges: (Entry & PortRange)[] = [];
  private readonly ephemeral: Entry[] = [];
  private readonly rangesInBlock = once((block: number) =>
    this.ranges.filter(({ from, to }) => from < (block + 1) * BLOCK && to >= block * BLOCK),
  );
  private readonly selectorOf = once(parseLabelSelector);
  private readonly expired: Set<PolicyRule>;
  private readonly nextExpiry: number;
  private later?: Policy;

  constructor(
    readonly file: PolicyFile,
    now: number,
  ) {
    for (const rule of file.rules) {
      for (const port of rule.ports) {
        if ('ephemeral' in port) this.ephemeral.push({ rule, port });
        else if (port.from === port.to) addTo(this.byNumber, port.from, { rule, port });
        else this.ranges.push({ rule, port, from: port.from, to: port.to });
      }
    }
    this.expired = new Set(file.rules.filter((rule) => endOf(rule) <= now));
    this.nextExpiry = Math.min(...file.rules.map(endOf).filter((end) => end > now));
  }

  /** The same object until another rule expires. */
  at(now: number): Policy {
    return now < this.nextExpiry ? this : (this.later ??= new Policy(this.file, now)).at(now);
  }

  hasExpired(rule: PolicyRule): boolean {
    return this.expired.has(rule);
  }

  /** Undefined where the rule has a selector and the node's labels are not known. */
  appliesTo({ nodes }: PolicyRule, { node }: PolicyNode): boolean | undefined {
    return nodes === undefined || (node && this.selectorOf(nodes)(node.labels));
  }

  /** The rules that list this port on this node, for whichever owner. */
  rulesOn(open: OpenPort<unknown>, node: PolicyNode): PolicyRule[] {
    const rules: PolicyRule[] = [];
    const candidates = [
      this.byNumber.get(open.port) ?? NONE,
      this.rangesInBlock(Math.floor(open.port / BLOCK)),
      inRange(open.port, ephemeralRangeOf(node)) ? this.ephemeral : NONE,
    ];
    for (const entries of candidates) {
      for (const { rule, port } of entries) {
        const range = 'from' in port ? port : ephemeralRangeOf(node);
        if (!inRange(open.port, range) || !inRange(open.lastPort ?? open.port, range)) continue;
        if ((port.protocol ?? open.protocol) === open.protocol && this.appliesTo(rule, node) !== false)
          rules.push(rule);
      }
    }
    return rules;
  }

  judge(open: OpenPort<unknown>, node: PolicyNode): Judgement {
    if (open.exposure === 'loopback' && !this.file.strict) return { verdict: 'allowed' };
    let best: Judgement = { verdict: 'new-port' };
    for (const rule of this.rulesOn(open, node)) {
      const verdict = this.verdictOf(rule, open, node);
      if (verdict === 'allowed') return { verdict, rule };
      if (BEST_FIRST.indexOf(verdict) < BEST_FIRST.indexOf(best.verdict)) best = { verdict, rule };
    }
    return open.mayBeClient && isBreach(best) ? { verdict: 'unverified' } : best;
  }

  private verdictOf(rule: PolicyRule, open: OpenPort<unknown>, node: PolicyNode): Judgement['verdict'] {
    const isOwner = rule.owner === undefined || open.isOwner(rule.owner);
    if (isOwner === false) {
      // A range that is one owner's, such as its random ports, does not make every port in it that owner's.
      const isListed = this.byNumber.get(open.port)?.some((entry) => entry.rule === rule);
      return isListed && !this.hasExpired(rule) ? 'wrong-owner' : 'new-port';
    }
    if (this.hasExpired(rule)) return 'expired';
    if (isWider(open.exposure, rule.exposure)) return 'wider-address';
    return isOwner && this.appliesTo(rule, node) ? 'allowed' : 'unverified';
  }
}
