import { repeatProbe } from '@/lib/diagnosis/commands';
import { compareSockets, errorEvidence, gather, probeEvidence, socketEvidence } from '@/lib/diagnosis/evidence';
import { groupsOf } from '@/lib/diagnosis/grouping';
import { staleness, type Rule } from '@/lib/diagnosis/leads';
import { describeHolder, distinctPorts, portsPhrase } from '@/lib/diagnosis/wording';
import { samePort } from '@/lib/model/port';

export const wrongResponder: Rule = (scene, leads) => {
  // A known stranger explains its own reply. It is a port-conflict if anything needs the port, and else no fault.
  const wrong = leads.takeReadings(
    ({ probe, responder }) => probe.verdict === 'wrong-responder' && responder !== 'stranger',
  );
  return groupsOf(wrong, ({ component }) => component).map((readings) => {
    const [
      {
        component: { name },
        probe,
        tls,
        responder,
      },
    ] = readings;
    const ports = distinctPorts(readings.map(({ probe }) => ({ protocol: 'tcp', port: probe.port })));
    const holders = readings.flatMap((reading) => reading.holders).sort(compareSockets);
    const complaints = leads.takeComplaints(
      ({ error, unowned }) =>
        error.cause === 'address-in-use' && unowned.length > 0 && ports.some((port) => samePort(port, error)),
    );
    const owner = responder === 'component' && holders.find(({ owners }) => owners.length);
    leads.explained.add(name);
    return {
      kind: 'wrong-responder',
      severity: 'warning',
      subject: name,
      component: name,
      ports,
      title: `The reply on ${portsPhrase(ports)} is not ${name}'s`,
      summary: `${probe.path} on port ${probe.port} gives ${probe.detail}. ${owner ? `Yet ${describeHolder(owner)} holds the socket.` : "The socket's owner could not be read."}`,
      remedy: owner
        ? `Check that this process really is ${name}, that its ports are not swapped, and that no NAT rule sends port ${probe.port} elsewhere.`
        : `Name the holder with sudo ss -lntp on the node. If it is not ${name}, move it to another port. The agent reads owners once it has SYS_PTRACE and DAC_READ_SEARCH.`,
      command: repeatProbe(probe, tls),
      evidence: gather(
        readings.map((reading) => probeEvidence(reading.probe)),
        holders.map(socketEvidence),
        complaints.map(({ error }) => errorEvidence(error)),
      ),
      ...staleness(scene),
    };
  });
};
