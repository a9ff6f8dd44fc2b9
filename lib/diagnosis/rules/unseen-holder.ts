import { showSockets } from '@/lib/diagnosis/commands';
import { gather, processEvidence, suspectEvidence } from '@/lib/diagnosis/evidence';
import { areBeingReplaced } from '@/lib/diagnosis/instances';
import type { Rule } from '@/lib/diagnosis/rule';
import { describeOwner, distinctPorts, listOf, paragraph, portsPhrase } from '@/lib/diagnosis/wording';
import { isHeld } from '@/lib/ledger/port-use';
import { groupsOf } from '@/lib/model/group-by';
import { samePort } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';

/** A port-conflict whose holder is in none of the kernel's tables, such as a socket that is bound without listening. */
export const unseenHolder: Rule = ({ ledger, peers, failedBinds, isExplained }) => {
  const { view } = ledger;
  const lacking = ledger.lacking.filter((use) => {
    const { component } = use;
    if (!view.complete[use.protocol] || isExplained(component.name)) return false;
    return (
      // A process of any other component may be one of several, of which only one listens.
      Boolean(component.singleton ?? component.expected) &&
      peers.ports.some((held) => held.component === component && samePort(held, use)) &&
      !ledger.on(use).some((other) => isHeld(other) && other.state !== 'time-wait') &&
      !ledger.hasMoved(component, use) &&
      // Its own error says more, and is a bind-failure.
      !failedBinds.some(
        (failed) => !failed.resolved && (samePort(failed, use) || failed.program.key === component.name),
      )
    );
  });
  // A listener whose owner is unknown may be the component's own, on another port.
  const isOwnerUnknown = view.listeners.some(
    ({ protocol, owners, kernel }) => protocol === 'tcp' && !owners.length && !kernel,
  );
  if (!lacking.length || isOwnerUnknown || !isSeen(view) || view.node?.leaving) return [];

  return groupsOf(lacking, ({ component }) => component).map((uses) => {
    const { name } = uses[0].component;
    const [ports, phrase] = [distinctPorts(uses), portsPhrase(uses)];
    const processes = [...ledger.running.get(name)!.processes.values()].sort((a, b) => a.pid - b.pid);
    const suspects = (view.boundSuspects ?? []).filter(({ component }) => component !== name);
    const names = suspects.map((owner) => describeOwner(owner));
    return {
      kind: 'port-conflict',
      severity: 'critical',
      subject: name,
      component: name,
      ports,
      title: `${name} runs without its ${phrase}, whose holder is unknown`,
      summary: paragraph(
        `${name} runs without ${phrase}, which it holds on other nodes of this pool. Nothing listens there, so the holder is unknown.`,
        view.bound
          ? 'The kernel lists no bound socket there either, so a holder may have gone since, or the port is switched off on this node.'
          : 'A socket that is bound without listening would block it, and this listing cannot show one.',
        suspects.length > 0 && `Suspects, which have a socket in none of the kernel's tables: ${listOf(names, 4)}.`,
      ),
      remedy: `Read the log of ${name} on this node for a bind error, and compare its configuration with a healthy node's. If the address is in use, ${suspects.length ? 'stop the suspects one by one' : 'look for the holder with ss --bound-inactive (Linux 6.8 and later)'}, then restart ${name}.`,
      command: showSockets(ports),
      evidence: gather(
        processes.map((owner) => processEvidence(owner, `runs without ${phrase}`)),
        suspects.map(suspectEvidence),
        [{ type: 'peers', text: `On other nodes of its pool, ${name} holds ${phrase}` }],
      ),
      ...(areBeingReplaced(processes, view) && { starting: true }),
      explains: [name],
    };
  });
};
