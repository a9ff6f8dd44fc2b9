import { stalledSync } from '@/lib/catalog/behaviour/kube-proxy';
import { repeatProbe } from '@/lib/diagnosis/commands';
import { gather, probeEvidence, socketEvidence } from '@/lib/diagnosis/evidence';
import type { ProbeResult } from '@/lib/diagnosis/probes';
import { staleness, type Rule } from '@/lib/diagnosis/rule';
import { describeHolder, distinctPorts, holderName, paragraph } from '@/lib/diagnosis/wording';
import { compareSockets } from '@/lib/ledger/port-use';
import { groupsOf } from '@/lib/model/group-by';

const ownedSocket = ({ holders }: ProbeResult) => holders.find(({ owners }) => owners.length);

const failingComponent = (result: ProbeResult) =>
  result.responder === 'replacement' ? holderName(ownedSocket(result)!) : result.component.name;

export const probeFailing: Rule = ({ ledger, badProbes }) => {
  const failing = badProbes.filter(({ probe }) => probe.verdict === 'failing');
  return groupsOf(failing, failingComponent).map((results) => {
    const [first] = results;
    const { probe, tls } = first;
    const name = failingComponent(first);
    const socket = ownedSocket(first);
    return {
      kind: 'probe-failing',
      severity: 'warning',
      subject: name,
      component: name,
      ports: distinctPorts(results.map(({ probe }) => ({ protocol: 'tcp', port: probe.port }))),
      title: `${name} fails its health check`,
      summary: socket
        ? `${describeHolder(socket)} holds port ${probe.port} as it should, but ${probe.path} gives ${probe.detail}.`
        : `${probe.path} on ${name}'s port ${probe.port} gives ${probe.detail}. The socket's owner could not be read.`,
      remedy: paragraph(
        `Read the log of ${name} on this node; no port needs to move.`,
        probe.error && 'A process that accepts connections and does not answer is stopped, stuck or starved of CPU.',
        stalledSync(name, probe)?.remedy,
      ),
      command: repeatProbe(probe, tls),
      evidence: gather(
        results.map((result) => probeEvidence(result.probe)),
        results
          .flatMap(({ holders }) => holders)
          .sort(compareSockets)
          .map(socketEvidence),
      ),
      ...staleness(ledger),
      explains: { probes: results },
    };
  });
};
