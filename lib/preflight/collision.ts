import { DAEMON_HINTS } from '@/lib/catalog/behaviour/host-programs';
import { gather } from '@/lib/diagnosis/evidence';
import { findingId } from '@/lib/diagnosis/finding-id';
import { ruleEvidence, ruleName } from '@/lib/diagnosis/forward-wording';
import { describeUse, distinctPorts, listOf, nameOf, paragraph, portsPhrase, VIA_WORDS } from '@/lib/diagnosis/wording';
import type { Outcome } from '@/lib/ledger/collide';
import { isHeld, isListener, isPodUse, isRuleUse, type ActualUse } from '@/lib/ledger/port-use';
import { formatEndpoint, isWildcard } from '@/lib/model/address';
import type { Evidence, Verdict } from '@/lib/model/finding';
import { groupId } from '@/lib/model/group-id';
import type { Collision } from '@/lib/model/preflight';
import { workloadKey } from '@/lib/model/workload';
import { BINDS } from './manifests/annotations';
import { manifestName, type PlannedUse } from './planned';

/** `other` is on the node already, or is planned too. */
export type Predicted = { use: PlannedUse; other: ActualUse | PlannedUse; outcome: Outcome };

export const STATE_ADDRESSES = `If it binds only some addresses, state them in the annotation ${BINDS}.`;

const CONSEQUENCES: Record<Outcome, string> = {
  refused: 'The API server would refuse it.',
  pending: 'The later pod would stay Pending.',
  'bind-fails': 'Whichever starts later would fail to bind.',
  'traffic-taken': "No bind would fail: one would silently take the other's traffic.",
};

const endpointOf = ({ protocol, address, port }: ActualUse) =>
  `${protocol} ${isWildcard(address) ? port : formatEndpoint(address, port)}`;

/** The same on every node. */
function otherName({ other }: Predicted): string {
  if (isRuleUse(other)) return ruleName(other.rule);
  if ('manifest' in other) return manifestName(other.manifest);
  return isPodUse(other) ? workloadKey(other.pod) : nameOf(other);
}

function otherEvidence({ other }: Predicted): Evidence {
  if (isRuleUse(other)) return ruleEvidence(other.rule);
  if (isHeld(other)) {
    const text = `${describeUse(other)} ${isListener(other) ? 'listens on' : 'holds'} ${other.protocol} ${formatEndpoint(other.address, other.port)}`;
    return { type: 'socket', text, pid: other.owners[0]?.pid };
  }
  const user = 'manifest' in other ? `${manifestName(other.manifest)}, in these manifests,` : describeUse(other);
  const takes = 'claim' in other && other.claim.via === 'bind' ? 'binds' : `declares ${VIA_WORDS[other.via]}`;
  return { type: isPodUse(other) ? 'pod' : 'service', text: `${user} ${takes} ${endpointOf(other)}` };
}

function needOf(use: PlannedUse): string {
  const { via, port, claim } = use;
  if (!claim.boundTo) return `wants ${VIA_WORDS[via]} ${port}`;
  const binds = `binds ${endpointOf(use)}${claim.via === 'bind' ? ' without declaring it' : ''}`;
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
    fixed && `${fixed.use.fixed} Give ${name} and ${otherName(fixed)} different addresses, or stop one of them.`,
    holder && DAEMON_HINTS.get(holder.name),
    fixed?.outcome === 'bind-fails' && !fixed.use.claim.boundTo && STATE_ADDRESSES,
  );
}

/** All that is in one manifest's way on one node, or with `null` in the whole cluster. */
export function collision(node: string | null, all: Predicted[], suggestions: number[]): Collision {
  const worst = all.find(({ outcome }) => outcome !== 'traffic-taken') ?? all[0]!;
  const { use } = worst;
  // Of two Services on one external IP and port, one gets nothing.
  const fails = worst.outcome !== 'traffic-taken' || node === null;
  const name = manifestName(use.manifest);
  const ports = distinctPorts(all.map((each) => each.use));
  return asFinding(suggestions, {
    kind: fails ? 'port-conflict' : 'shadowed-port',
    severity: fails ? 'critical' : 'warning',
    node,
    subject: name,
    holder: otherName(worst),
    ports,
    move: fails ? 'claimant' : undefined,
    title: `${name} would collide with ${listOf(all.map(otherName))} on ${portsPhrase(ports)}`,
    summary: `${name} ${needOf(use)}, and ${otherEvidence(worst).text}. ${CONSEQUENCES[worst.outcome]}`,
    remedy: remedyFor(all, suggestions),
    evidence: gather(all.map(otherEvidence)),
  });
}

export function asFinding(suggestions: number[], result: Omit<Verdict, 'group'>): Collision {
  const verdict = { ...result, group: groupId(result) };
  return { id: findingId('check', verdict), state: 'open', ...verdict, suggestions };
}
