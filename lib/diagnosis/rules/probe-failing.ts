import { stalledSync } from '@/lib/catalog/behaviour/kube-proxy';
import { repeatProbe } from '@/lib/diagnosis/commands';
import { evidenceOf, gather, probeEvidence } from '@/lib/diagnosis/evidence';
import type { ProbeResult } from '@/lib/diagnosis/probes';
import type { Rule } from '@/lib/diagnosis/rule';
import { describeUse, distinctPorts, nameOf, paragraph } from '@/lib/diagnosis/wording';
import { compareSockets } from '@/lib/ledger/port-use';
import { groupsOf } from '@/lib/model/group-by';

const ownedSocket = ({ holders }: ProbeResult) => holders.find(({ owners }) => owners.length);

const failingComponent = (result: ProbeResult) =>
  result.responder === 'replacement' ? nameOf(ownedSocket(result)!) : result.component.name;

export const probeFailing: Rule = ({ badProbes }) => {
  const failing = badProbes.filter(({ probe }) => probe.verdict === 'failing');
  return groupsOf(failing, failingComponent).map((results) => {
    const [first] = results;
    const { probe, tls } = first;
    const name = failingComponent(first);
    const socket = ownedSocket(first);
    const holders = results.flatMap((result) => result.holders).sort(compareSockets);
    return {
      kind: 'probe-failing',
      severity: 'warning',
      subject: name,
      component: name,
      ports: distinctPorts(results),
      title: `${name} fails its health check`,
      summary: socket
        ? `${describeUse(socket)} holds port ${probe.port} as it should, but ${probe.path} gives ${probe.detail}.`
        : `${probe.path} on ${name}'s port ${probe.port} gives ${probe.detail}. The socket's owner could not be read.`,
      remedy: paragraph(
        `Read the log of ${name} on this node; no port needs to move.`,
        probe.error && 'A process that accepts connections and does not answer is stopped, stuck or starved of CPU.',
        stalledSync(name, probe)?.remedy,
      ),
      command: repeatProbe(probe, tls),
      evidence: gather(results.map(probeEvidence), holders.map(evidenceOf)),
      explains: results,
    };
  });
};
