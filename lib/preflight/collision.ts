import { DAEMON_HINTS } from '@/lib/catalog/behaviour/host-programs';
import { gather } from '@/lib/diagnosis/evidence';
import { findingId } from '@/lib/diagnosis/finding-id';
import { ruleEvidence, ruleName } from '@/lib/diagnosis/rule-wording';
import {
  describeHolder,
  describeUser,
  distinctPorts,
  holderName,
  listOf,
  paragraph,
  portsPhrase,
  VIA_WORDS,
} from '@/lib/diagnosis/wording';
import type { Outcome } from '@/lib/ledger/collide';
import {
  isHeld,
  isPodUse,
  type Held,
  type PodUse,
  type PortUse,
  type RuleUse,
  type ServiceUse,
} from '@/lib/ledger/port-use';
import { formatEndpoint, isWildcard } from '@/lib/model/address';
import type { Evidence } from '@/lib/model/finding';
import { groupId } from '@/lib/model/group-id';
import type { Collision } from '@/lib/model/preflight';
import { workloadKey } from '@/lib/model/workload';
import { BINDS } from './manifests/annotations';
import { manifestName, type PlannedUse } from './planned';

export type Predicted = { use: PlannedUse; other: PortUse; outcome: Outcome };

/** What is only wanted is in nobody's way. */
type Other = Held | PodUse | ServiceUse | RuleUse | PlannedUse;

const CONSEQUENCES: Record<Outcome, string> = {
  refused: 'The API server would refuse it.',
  pending: 'The later pod would stay Pending.',
  'bind-fails': 'Whichever starts later would fail to bind.',
  'traffic-taken': "No bind would fail: one would silently take the other's traffic.",
};

/** The same on every node. */
function nameOf(other: Other): string {
  if (isHeld(other)) return holderName(other);
  if (other.via === 'rule') return ruleName(other.rule);
  if ('manifest' in other) return manifestName(other.manifest);
  return isPodUse(other) ? workloadKey(other.pod) : describeUser(other);
}

function evidenceOf(other: Other): Evidence {
  const { protocol, port, address } = other;
  if (isHeld(other)) {
    const text = `${describeHolder(other)} ${other.via === 'listener' ? 'listens on' : 'holds'} ${protocol} ${formatEndpoint(address, port)}`;
    return { type: 'socket', text, pid: other.owners[0]?.pid };
  }
  if (other.via === 'rule') return ruleEvidence(other.rule);
  const user = 'manifest' in other ? `${manifestName(other.manifest)}, in these manifests,` : describeUser(other);
  const takes = 'claim' in other && other.claim.via === 'bind' ? 'binds' : `declares ${VIA_WORDS[other.via]}`;
  const endpoint = isWildcard(address) ? port : formatEndpoint(address, port);
  return {
    type: isPodUse(other) ? 'pod' : 'service',
    text: `${user} ${takes} ${protocol} ${endpoint}`,
  };
}

function needOf({ via, protocol, port, address, claim }: PlannedUse): string {
  if (!claim.boundTo) return `wants ${VIA_WORDS[via]} ${port}`;
  const where = isWildcard(address) ? port : formatEndpoint(address, port);
  const binds = `binds ${protocol} ${where}${claim.via === 'bind' ? ' without declaring it' : ''}`;
  return claim.component ? `runs ${claim.component}, which ${binds}` : binds;
}

function remedyFor(all: Predicted[], suggestions: number[]): string {
  const { manifest } = all[0]!.use;
  const name = manifestName(manifest);
  const elsewhere = manifest.placement ? ', or keep it off this node' : '';
  const movable = all.flatMap(({ use }) => (use.fixed ? [] : use));
  const settings = listOf(movable.flatMap(({ claim }) => claim.setting ?? []));
  const fixed = all.find(({ use }) => use.fixed);
  const holder = fixed && isHeld(fixed.other) ? fixed.other.owners[0] : undefined;
  return paragraph(
    movable.length > 0 && `Change ${portsPhrase(movable)} in ${name}${settings && ` (${settings})`}${elsewhere}.`,
    suggestions.length > 0 && `Free on all its nodes that were checked: ${suggestions.join(', ')}.`,
    fixed &&
      `${fixed.use.fixed} Give ${name} and ${nameOf(fixed.other as Other)} different addresses, or stop one of them.`,
    holder && DAEMON_HINTS.get(holder.name),
    fixed?.outcome === 'bind-fails' &&
      !fixed.use.claim.boundTo &&
      `If it binds only some addresses, state them in the annotation ${BINDS}.`,
  );
}

/** All that is in one manifest's way on one node, or with `null` in the whole cluster. */
export function collision(node: string | null, all: Predicted[], suggestions: number[]): Collision {
  const worst = all.find(({ outcome }) => outcome !== 'traffic-taken') ?? all[0]!;
  const { use } = worst;
  // Of two Services on one external IP and port, one gets nothing.
  const fails = worst.outcome !== 'traffic-taken' || node === null;
  const name = manifestName(use.manifest);
  const others = all.map(({ other }) => other as Other);
  const ports = distinctPorts(all.map((each) => each.use));
  const identity = {
    kind: fails ? 'port-conflict' : 'shadowed-port',
    severity: fails ? 'critical' : 'warning',
    subject: name,
    holder: nameOf(worst.other as Other),
    ports,
  } as const;
  const verdict = {
    ...identity,
    node,
    group: groupId(identity),
    move: fails ? ('claimant' as const) : undefined,
    title: `${name} would collide with ${listOf(others.map(nameOf))} on ${portsPhrase(ports)}`,
    summary: `${name} ${needOf(use)}, and ${evidenceOf(worst.other as Other).text}. ${CONSEQUENCES[worst.outcome]}`,
    remedy: remedyFor(all, suggestions),
    evidence: gather(others.map(evidenceOf)),
  };
  return { id: findingId('check', verdict), state: 'open', ...verdict, suggestions };
}
