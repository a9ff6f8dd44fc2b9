import { PS, showSockets } from '@/lib/diagnosis/commands';
import { evidenceOf, gather, probeEvidence } from '@/lib/diagnosis/evidence';
import type { Rule } from '@/lib/diagnosis/rule';
import { whatToChange } from '@/lib/diagnosis/what-to-change';
import { describeUse, distinctPorts, nameOf, paragraph, portsPhrase } from '@/lib/diagnosis/wording';
import { isListener, type Held } from '@/lib/ledger/port-use';
import { formatEndpoint } from '@/lib/model/address';
import { plural } from '@/lib/model/count';
import type { Evidence } from '@/lib/model/finding';
import { groupsOf } from '@/lib/model/group-by';

const subjectOf = (held: Held) => (held.owners.length ? nameOf(held) : `port ${held.port}`);

const waiting = ({ socket: { fullQueue } }: Held) =>
  `${plural(fullQueue!.length, 'connection')} waiting, at a limit of ${fullQueue!.limit}`;

const queueEvidence = (held: Held): Evidence => ({
  type: 'socket',
  text: `The accept queue of ${formatEndpoint(held.address, held.port)} is full: ${waiting(held)}`,
});

export const listenerStalled: Rule = ({ ledger, badProbes }) => {
  // A placeholder for a forwarded port is not meant to accept.
  const stalled = ledger.uses
    .filter(isListener)
    .filter(
      ({ socket, owners, placeholderOf }) => socket.fullQueue && !(owners.length && placeholderOf?.how === 'forwarded'),
    );
  return groupsOf(stalled, subjectOf).map((sockets) => {
    const [first] = sockets;
    const [owner] = first.owners;
    const component = ledger.componentOf(owner);
    const { stopped } = first.socket.fullQueue!;
    const probes = badProbes.filter(
      ({ probe, holders }) => probe.error && holders.some((held) => sockets.includes(held)),
    );
    return {
      kind: 'listener-stalled',
      severity: component ? 'critical' : 'warning',
      subject: subjectOf(first),
      component: component?.name,
      ports: distinctPorts(sockets),
      title: `${owner ? nameOf(first) : 'A listener'} has stopped accepting on ${portsPhrase(sockets)}`,
      summary: paragraph(
        `${describeUse(first)} listens on ${portsPhrase(sockets)}, but its accept queue is full, with ${waiting(first)}. New connections time out.`,
        stopped !== undefined &&
          (stopped ? 'The process is stopped, by a signal or a debugger.' : 'The process is not stopped.'),
        ledger.view.sight === 'capture' && 'This is a single look: a second one tells a stall from a burst.',
      ),
      remedy:
        stopped && owner
          ? `Detach any debugger, and continue it with kill -CONT ${owner.pid}.`
          : `${owner ? whatToChange(first, ledger) : 'It'} is stopped, stuck, or out of file descriptors or workers. Read its log and its state, and restart it on this node. A longer backlog only hides this.`,
      command: owner ? `${showSockets([first])}; ${PS},stat,wchan -p ${owner.pid}` : showSockets([first]),
      evidence: gather(sockets.map(queueEvidence), sockets.map(evidenceOf), probes.map(probeEvidence)),
      explains: probes,
    };
  });
};
