import { showPids } from '@/lib/diagnosis/commands';
import { gather, processEvidence } from '@/lib/diagnosis/evidence';
import { areBeingReplaced } from '@/lib/diagnosis/instances';
import type { Rule } from '@/lib/diagnosis/rule';
import { programsOnPorts } from '@/lib/diagnosis/shared-ports';
import { describeOwner, distinctPorts, listOf, portsPhrase } from '@/lib/diagnosis/wording';
import { heldUse } from '@/lib/ledger/port-use';
import { groupsOf, uniqueBy } from '@/lib/model/group-by';
import { ownerName } from '@/lib/model/names';

/** A duplicate-owner outside the catalog: unrelated copies share a port by SO_REUSEPORT, where peers run one. */
export const sharedPort: Rule = ({ ledger, peers }) => {
  const { view, catalog } = ledger;
  if (peers.runOnce.size === 0) return [];
  const shared = programsOnPorts(view, catalog)
    .filter(({ key, copies }) => copies.length > 1 && peers.runOnce.has(key))
    .map(({ copies }) => copies.map(([socket]) => heldUse(socket)));

  return groupsOf(shared, ([first]) => ownerName(first!.owners[0]!)).map((ports) => {
    const sockets = ports.flat();
    const owners = uniqueBy(
      sockets.map((held) => held.owners[0]!),
      ({ pid }) => pid,
    ).sort((a, b) => a.pid - b.pid);
    const [name, phrase] = [ownerName(owners[0]!), portsPhrase(sockets)];
    return {
      kind: 'duplicate-owner',
      severity: 'critical',
      subject: name,
      component: owners[0]!.component,
      ports: distinctPorts(sockets),
      title: `${name} runs ${owners.length === 2 ? 'twice' : 'more than twice'}`,
      summary: `${owners.length} unrelated copies of ${name} share ${phrase} by SO_REUSEPORT, where other nodes of this pool run one: ${listOf(owners.map((owner) => describeOwner(owner)))}. The kernel splits the traffic between them.`,
      remedy:
        'Keep the copy that kubelet or systemd manages, and stop the other. Their cgroups and start times tell which is left over.',
      command: showPids(owners.map(({ pid }) => pid)),
      evidence: gather(
        owners.map((owner) => processEvidence(owner, `has a socket of its own on ${phrase}`)),
        [{ type: 'peers', text: `On other nodes of its pool, one copy of ${name} holds ${phrase}` }],
      ),
      ...(areBeingReplaced(owners, view) && { starting: true }),
    };
  });
};
