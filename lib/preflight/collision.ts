import { findingId, grouped } from '@/lib/diagnosis/finding-id';
import { distinctPorts, listOf, portsPhrase } from '@/lib/diagnosis/wording';
import type { Collision, Manifest } from '@/lib/model/preflight';
import type { Clash } from './clash';
import { manifestName } from './identity';
import { USE_WORDS } from './rivals';

function consequence({ claim, rival, kind }: Clash, node: string | null): string {
  if (node === null)
    return claim.via === 'external-ip' ? 'Only one of them would get the traffic.' : 'The API server would refuse it.';
  if (kind === 'shadowed-port') return "No bind would fail: one would silently take the other's traffic.";
  const scheduled = [claim, rival].every(({ via }) => via === 'host-port' || via === 'container-port');
  return scheduled ? 'The later pod would stay Pending.' : 'Whichever starts later would fail to bind.';
}

/** All that is in one manifest's way on one node, or with `null` in the whole cluster. */
export function collision(
  manifest: Manifest,
  node: string | null,
  clashes: [Clash, ...Clash[]],
  suggestions: number[],
): Collision {
  const worst = clashes.find(({ kind }) => kind === 'port-conflict') ?? clashes[0];
  const name = manifestName(manifest);
  const ports = distinctPorts(clashes.map(({ claim }) => claim));
  const rivals = listOf(clashes.map(({ rival }) => rival.name));
  const use = `${USE_WORDS[worst.claim.via]} ${worst.claim.port}`;
  const free = suggestions.length ? ` Free on all its nodes that were checked: ${suggestions.join(', ')}.` : '';
  const verdict = grouped(
    {
      kind: worst.kind,
      severity: worst.kind === 'port-conflict' ? 'critical' : 'warning',
      node,
      subject: name,
      holder: worst.rival.name,
      ports,
      move: worst.kind === 'port-conflict' ? 'claimant' : undefined,
      title: `${name} would collide with ${rivals} on ${portsPhrase(ports)}`,
      summary: `${name} wants ${use}, and ${worst.rival.detail}. ${consequence(worst, node)}`,
      remedy: `Change ${portsPhrase(ports)} in ${name}${manifest.placement ? ', or keep it off this node' : ''}.${free}`,
      evidence: [
        ...new Map(clashes.map(({ rival: { type, detail, pid } }) => [detail, { type, text: detail, pid }])).values(),
      ],
    },
    [],
  );
  return { id: findingId('check', verdict), state: 'open', ...verdict, suggestions };
}
