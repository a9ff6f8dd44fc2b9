import { describeObject } from '@/lib/diagnosis/commands';
import { gather } from '@/lib/diagnosis/evidence';
import { grouped } from '@/lib/diagnosis/finding-id';
import { addTo, compareText, groupsOf, type Group } from '@/lib/diagnosis/grouping';
import { distinctPorts, listOf, paragraph, portsPhrase } from '@/lib/diagnosis/wording';
import { podSubject, workloadName } from '@/lib/model/workload';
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
  // Each of a thousand Jobs is a workload, and all may wait for a port that a pod has on every node.
  return groupsOf(groupsOf(stuck.sort(byName), podSubject), wishOf).flatMap((alike) => {
    const obstacle = obstacleOf(rivalsOf(alike[0], taken));
    return alike.map((replicas) => verdictOn(replicas, obstacle));
  });
}

/** All that decides who a workload's rivals are. */
const wishOf = (replicas: Group<Pod>) =>
  JSON.stringify([
    scheduledPorts(replicas[0]).map((port) => [portKey(port), port.hostIP]),
    replicas[0].nodeSelector,
    [...new Set(replicas.map(({ pinnedTo }) => pinnedTo))],
  ]);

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

const obstacleOf = (rivals: Taken[]) => ({
  ports: distinctPorts(rivals),
  workloads: new Set(rivals.map(({ pod }) => podSubject(pod))),
  names: listOf(
    rivals.map(({ pod }) => qualifiedName(pod)),
    3,
  ),
  evidence: gather(
    rivals.map((rival): Evidence => ({
      type: 'pod',
      text: `Pod ${qualifiedName(rival.pod)} has ${portKey(rival)} on ${rival.view.name}`,
    })),
  ),
});

function verdictOn(replicas: Group<Pod>, obstacle: ReturnType<typeof obstacleOf>): Verdict {
  const [pod] = replicas;
  const ports = obstacle.ports.length ? obstacle.ports : distinctPorts(scheduledPorts(pod));
  const phrase = ports.length ? `host ${portsPhrase(ports)}` : 'a host port';
  const name = workloadName(pod);
  const ownReplicas = obstacle.workloads.size === 1 && obstacle.workloads.has(podSubject(pod));
  return grouped(
    {
      kind: 'unschedulable-host-port',
      severity: 'warning',
      node: null,
      subject: podSubject(pod),
      ports,
      title: `${name} is Pending for ${phrase}`,
      summary: paragraph(
        `${replicas.length > 1 ? 'pods' : 'pod'} ${listOf(replicas.map(qualifiedName), 3)} cannot be scheduled for want of ${phrase}.`,
        obstacle.names ? `In the way: ${obstacle.names}.` : 'The pods in its way are not in sight.',
      ),
      remedy: ownReplicas
        ? `Only one pod of ${name} fits on a node. Run fewer replicas or add nodes; in a rollout, set maxSurge to 0 so that the old pod goes first.`
        : `Give ${name} another port${pod.hostNetwork ? ' (under hostNetwork every containerPort is a host port)' : ' as its hostPort'}, or let it run on nodes where the port is free.`,
      command: describeObject('pod', pod),
      evidence: [
        { type: 'event', text: `The scheduler on ${qualifiedName(pod)}: ${pod.unschedulable}` },
        ...obstacle.evidence,
      ],
    },
    [pod],
  );
}
