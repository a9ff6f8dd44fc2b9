import { describeObject } from '@/lib/diagnosis/commands';
import { gather } from '@/lib/diagnosis/evidence';
import { addTo, compareText, groupsOf, type Group } from '@/lib/diagnosis/grouping';
import { distinctPorts, listOf, paragraph, portsPhrase, workloadKey, workloadName } from '@/lib/diagnosis/wording';
import type { Evidence, Verdict } from '@/lib/model/finding';
import { qualifiedName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { Pod, PodPort } from '@/lib/model/objects';
import { portKey } from '@/lib/model/port';

type Taken = PodPort & { pod: Pod; view: NodeView };

/** The scheduler's wording, and its predicate's name before Kubernetes 1.10. */
const NO_FREE_PORTS = /free ports|PodFitsHostPorts/;

/** The scheduler reads only declared ports, never probes or sockets. */
const scheduledPorts = (pod: Pod) => pod.ports.filter(({ via }) => via !== 'probe');

const byName = (a: Pod, b: Pod) => compareText(qualifiedName(a), qualifiedName(b));

export function unschedulableHostPort(pods: Pod[], views: Iterable<NodeView>): Verdict[] {
  const stuck = pods.filter(
    ({ unschedulable, terminating }) => !terminating && NO_FREE_PORTS.test(unschedulable ?? ''),
  );
  if (!stuck.length) return [];
  const wanted = new Set(stuck.flatMap(scheduledPorts).map(portKey));
  const taken = new Map<string, Taken[]>();
  for (const view of views) {
    for (const pod of view.pods) {
      for (const port of scheduledPorts(pod))
        if (wanted.has(portKey(port))) addTo(taken, portKey(port), { ...port, pod, view });
    }
  }
  return groupsOf(stuck.sort(byName), workloadKey).map((replicas) => verdictOn(replicas, taken));
}

function rivalsOf(replicas: Group<Pod>, taken: Map<string, Taken[]>): Taken[] {
  const [pod] = replicas;
  const pins = new Set(replicas.map(({ pinnedTo }) => pinnedTo));
  const selector = Object.entries(pod.nodeSelector ?? {});
  const isCandidate = ({ name, node }: NodeView) =>
    (pins.has(undefined) || pins.has(name)) && (!node || selector.every(([key, value]) => node.labels[key] === value));
  const clash = (a = '0.0.0.0', b = '0.0.0.0') => a === b || a === '0.0.0.0' || b === '0.0.0.0';
  return scheduledPorts(pod)
    .flatMap(
      (port) =>
        taken.get(portKey(port))?.filter((rival) => clash(port.hostIP, rival.hostIP) && isCandidate(rival.view)) ?? [],
    )
    .sort((a, b) => byName(a.pod, b.pod) || a.port - b.port);
}

function verdictOn(replicas: Group<Pod>, taken: Map<string, Taken[]>): Verdict {
  const [pod] = replicas;
  const rivals = rivalsOf(replicas, taken);
  const ports = distinctPorts(rivals.length ? rivals : scheduledPorts(pod));
  const phrase = ports.length ? `host ${portsPhrase(ports)}` : 'a host port';
  const name = workloadName(pod);
  const ownReplicas = rivals.length > 0 && rivals.every((rival) => workloadKey(rival.pod) === workloadKey(pod));
  return {
    kind: 'unschedulable-host-port',
    severity: 'warning',
    node: null,
    subject: workloadKey(pod),
    ports,
    title: `${name} is Pending for ${phrase}`,
    summary: paragraph(
      `${replicas.length > 1 ? 'pods' : 'pod'} ${listOf(replicas.map(qualifiedName), 3)} cannot be scheduled for want of ${phrase}.`,
      rivals.length
        ? `In the way: ${listOf(
            rivals.map((rival) => qualifiedName(rival.pod)),
            3,
          )}.`
        : 'The pods in its way are not in sight.',
    ),
    remedy: ownReplicas
      ? `Only one pod of ${name} fits on a node. Run fewer replicas or add nodes; in a rollout, set maxSurge to 0 so that the old pod goes first.`
      : `Give ${name} another port${pod.hostNetwork ? ' (under hostNetwork every containerPort is a host port)' : ' as its hostPort'}, or let it run on nodes where the port is free.`,
    command: describeObject('pod', pod),
    evidence: gather(
      [{ type: 'event', text: `The scheduler on ${qualifiedName(pod)}: ${pod.unschedulable}` }],
      rivals.map((rival): Evidence => ({
        type: 'pod',
        text: `Pod ${qualifiedName(rival.pod)} has ${portKey(rival)} on ${rival.view.name}`,
      })),
    ),
  };
}
