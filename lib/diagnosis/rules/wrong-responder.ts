import { repeatProbe } from '@/lib/diagnosis/commands';
import { errorEvidence, evidenceOf, gather, probeEvidence } from '@/lib/diagnosis/evidence';
import type { Rule } from '@/lib/diagnosis/rule';
import { describeUse, distinctPorts, portsPhrase } from '@/lib/diagnosis/wording';
import { compareSockets } from '@/lib/ledger/port-use';
import { groupsOf } from '@/lib/model/group-by';
import { samePort } from '@/lib/model/port';

export const wrongResponder: Rule = ({ ledger, badProbes, ...input }) => {
  // Where another program is known to hold the port, that is a port-conflict if anything needs the port, and else no fault.
  const wrong = badProbes.filter(
    ({ probe, responder }) => probe.verdict === 'wrong-responder' && responder !== 'other-program',
  );
  return groupsOf(wrong, ({ component }) => component).map((results) => {
    const [{ component, probe, tls, responder }] = results;
    const { name } = component;
    const ports = distinctPorts(results);
    const holders = results.flatMap((result) => result.holders).sort(compareSockets);
    const failedBinds = input.failedBinds.filter(
      ({ error, unowned }) =>
        error.cause === 'address-in-use' && unowned.length > 0 && ports.some((port) => samePort(port, error)),
    );
    const owner = responder === 'component' && holders.find(({ owners }) => owners.length);
    return {
      kind: 'wrong-responder',
      severity: 'warning',
      subject: name,
      component: name,
      ports,
      title: `The reply on ${portsPhrase(ports)} is not ${name}'s`,
      summary: `${probe.path} on port ${probe.port} gives ${probe.detail}. ${owner ? `Yet ${describeUse(owner)} holds the socket.` : "The socket's owner could not be read."}`,
      remedy: owner
        ? `Check that this process really is ${name}, that its ports are not swapped, and that no NAT rule sends port ${probe.port} elsewhere.`
        : `Name the holder with sudo ss -lntp on the node. If it is not ${name}, move it to another port. The agent reads owners once it has SYS_PTRACE and DAC_READ_SEARCH.`,
      command: repeatProbe(probe, tls),
      evidence: gather(results.map(probeEvidence), holders.map(evidenceOf), failedBinds.map(errorEvidence)),
      explains: [...failedBinds, ...results, name],
    };
  });
};
