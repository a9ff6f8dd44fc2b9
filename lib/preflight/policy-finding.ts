import { gather } from '@/lib/diagnosis/evidence';
import { BREACH_TITLES, offer, policyEvidence, whyNotAllowed } from '@/lib/diagnosis/policy-wording';
import { distinctPorts, paragraph, portsPhrase, VIA_WORDS } from '@/lib/diagnosis/wording';
import { qualifiedName } from '@/lib/model/names';
import { portKey } from '@/lib/model/port';
import type { Collision, Manifest } from '@/lib/model/preflight';
import { exactPort } from '@/lib/policy/open-ports';
import type { Breaches, PlannedBreach } from './against-policy';
import { asFinding, STATE_ADDRESSES } from './collision';
import { manifestName } from './planned';

function whatItOpens({ open }: PlannedBreach): string {
  const { use, protocol, port, lastPort } = open;
  if (lastPort) return `would be given a ${protocol} node port in ${port}-${lastPort}`;
  if (use?.claim.via === 'bind') return `binds ${portKey(open)}`;
  return `has ${VIA_WORDS[use?.via ?? 'node-port']} ${portKey(open)}`;
}

/** All that one manifest would open against the policy, on one node or everywhere. */
export function policyFinding(manifest: Manifest, { node, all }: Breaches): Collision {
  const first = all[0]!;
  const name = manifestName(manifest);
  const ports = distinctPorts(all.map(({ open }) => open));
  const claim = first.open.use?.claim;
  const isAssumed = manifest.placement && claim?.via !== 'host-port' && !claim?.address && !claim?.boundTo;
  const owner = qualifiedName({ namespace: manifest.namespace ?? 'default', name: manifest.name });
  const opened = { owner, ports: all.map(({ open }) => exactPort(open)), all };
  const advice = paragraph(`Take the port out of ${name}.`, isAssumed && STATE_ADDRESSES);
  return asFinding([], {
    kind: 'unexpected-listener',
    severity: 'warning',
    node,
    subject: name,
    cause: first.verdict,
    ports,
    title: `${name} would open ${first.open.lastPort ? 'a node port' : portsPhrase(ports)}, ${BREACH_TITLES[first.verdict]}`,
    summary: `${name} ${whatItOpens(first)}. ${whyNotAllowed(first)}`,
    ...offer(advice, all.length > 1 ? { verdict: 'new-port' } : first, opened),
    evidence: gather(
      all.map((each) => ({ type: manifest.placement ? 'pod' : 'service', text: `${name} ${whatItOpens(each)}` })),
      policyEvidence(all),
    ),
  });
}
