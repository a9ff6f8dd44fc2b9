import { repeatProbe } from '@/lib/diagnosis/commands';
import { compareSockets, gather, probeEvidence, socketEvidence } from '@/lib/diagnosis/evidence';
import { groupsOf } from '@/lib/diagnosis/grouping';
import { staleness, type Rule } from '@/lib/diagnosis/leads';
import type { Reading } from '@/lib/diagnosis/probes';
import { KUBE_PROXY } from '@/lib/diagnosis/rights';
import { describeHolder, distinctPorts, holderName, paragraph } from '@/lib/diagnosis/wording';

const ownedSocket = ({ holders }: Reading) => holders.find(({ owners }) => owners.length);

const suffererOf = (reading: Reading) =>
  reading.responder === 'replacement' ? holderName(ownedSocket(reading)!) : reading.component.name;

export const probeFailing: Rule = (scene, leads) => {
  const failing = leads.takeReadings(({ probe }) => probe.verdict === 'failing');
  return groupsOf(failing, suffererOf).map((readings) => {
    const [first] = readings;
    const { probe, tls } = first;
    const name = suffererOf(first);
    const socket = ownedSocket(first);
    return {
      kind: 'probe-failing',
      severity: 'warning',
      subject: name,
      component: name,
      ports: distinctPorts(readings.map(({ probe }) => ({ protocol: 'tcp', port: probe.port }))),
      title: `${name} fails its health check`,
      summary: socket
        ? `${describeHolder(socket)} holds port ${probe.port} as it should, but ${probe.path} gives ${probe.detail}.`
        : `${probe.path} on ${name}'s port ${probe.port} gives ${probe.detail}. The socket's owner could not be read.`,
      remedy: paragraph(
        `Read the log of ${name} on this node; no port needs to move.`,
        probe.error && 'A process that accepts connections and does not answer is stopped, stuck or starved of CPU.',
        name === KUBE_PROXY &&
          probe.status === 503 &&
          'Look for errors from iptables, nftables or IPVS, and check that it reaches the API server.',
      ),
      command: repeatProbe(probe, tls),
      evidence: gather(
        readings.map((reading) => probeEvidence(reading.probe)),
        readings
          .flatMap(({ holders }) => holders)
          .sort(compareSockets)
          .map(socketEvidence),
      ),
      ...staleness(scene),
    };
  });
};
