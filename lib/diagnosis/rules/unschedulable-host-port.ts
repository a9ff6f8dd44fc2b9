import type { Catalog } from '@/lib/catalog/catalog';
import { areMovable, whyFixed } from '@/lib/catalog/fixed-ports';
import { describeObject } from '@/lib/diagnosis/commands';
import { gather } from '@/lib/diagnosis/evidence';
import { withGroups } from '@/lib/diagnosis/finding-id';
import { distinctPorts, listOf, paragraph, portsPhrase } from '@/lib/diagnosis/wording';
import { schedulerRefuses } from '@/lib/ledger/collide';
import { comparePods } from '@/lib/ledger/pod-identity';
import { podUses, type PodUse } from '@/lib/ledger/port-use';
import type { Evidence, Verdict } from '@/lib/model/finding';
import { groupBy, groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { qualifiedName, UNNAMED_POD } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { portKey } from '@/lib/model/port';
import { podSubject, workloadName } from '@/lib/model/workload';

type Taken = PodUse & { view: NodeView };

/** The scheduler's wording, and its predicate's name before Kubernetes 1.10. */
const NO_FREE_PORTS = /free ports|PodFitsHostPorts/;

export function unschedulableHostPort(pods: Pod[], views: Iterable<NodeView>, catalog: Catalog): Verdict[] {
  const stuck = pods.filter(
    ({ unschedulable, terminating }) => !terminating && NO_FREE_PORTS.test(unschedulable ?? ''),
  );
  if (!stuck.length) return [];
  const wanted = new Set(stuck.flatMap(({ ports }) => ports.map(portKey)));
  // Only pods' uses matter to the scheduler, so the rest of each node's ledger is not built.
  const usesOn = (view: NodeView) =>
    view.pods
      .filter(({ ports }) => ports.some((port) => wanted.has(portKey(port))))
      .flatMap((pod) => podUses(pod, catalog).map((use) => ({ ...use, view })));
  const taken = groupBy([...views].flatMap(usesOn), portKey);
  // A thousand Jobs may wait for one port that a pod has on every node, so those that ask alike share one search.
  const verdicts = groupsOf(groupsOf(stuck.sort(comparePods), podSubject), schedulingKey).flatMap((alike) => {
    const obstacle = obstacleOf(inTheWay(alike[0], taken, catalog));
    return alike.map((replicas) => verdictOn(replicas, obstacle));
  });
  return withGroups(verdicts, stuck);
}

/** Equal for workloads that ask for the same ports on the same nodes. */
const schedulingKey = (replicas: NonEmpty<Pod>) =>
  JSON.stringify([
    replicas[0].ports.map((port) => [portKey(port), port.hostIP, port.via]),
    replicas[0].nodeSelector,
    [...new Set(replicas.map(({ pinnedTo }) => pinnedTo))],
  ]);

function inTheWay(replicas: NonEmpty<Pod>, taken: Map<string, Taken[]>, catalog: Catalog): Taken[] {
  const [pod] = replicas;
  const pins = new Set(replicas.map(({ pinnedTo }) => pinnedTo));
  const selector = Object.entries(pod.nodeSelector ?? {});
  const isCandidate = ({ name, node }: NodeView) =>
    (pins.has(undefined) || pins.has(name)) && (!node || selector.every(([key, value]) => node.labels[key] === value));
  return podUses(pod, catalog)
    .flatMap(
      (use) =>
        taken.get(portKey(use))?.filter((other) => schedulerRefuses(use, other) && isCandidate(other.view)) ?? [],
    )
    .sort((a, b) => comparePods(a.pod, b.pod) || a.port - b.port);
}

const obstacleOf = (others: Taken[]) => ({
  ports: distinctPorts(others),
  workloads: new Set(others.map(({ pod }) => podSubject(pod))),
  names: listOf(
    others.map(({ pod }) => qualifiedName(pod)),
    3,
  ),
  evidence: gather(
    others.map((other): Evidence => ({
      type: 'pod',
      text: `Pod ${qualifiedName(other.pod)} has ${portKey(other)} on ${other.view.name}`,
    })),
  ),
});

function verdictOn(replicas: NonEmpty<Pod>, obstacle: ReturnType<typeof obstacleOf>): Omit<Verdict, 'group'> {
  const [pod] = replicas;
  const ports = obstacle.ports.length ? obstacle.ports : distinctPorts(pod.ports.filter(({ via }) => via !== 'probe'));
  const phrase = ports.length ? `host ${portsPhrase(ports)}` : 'a host port';
  const unnamed = pod.name === UNNAMED_POD;
  const name = unnamed ? 'the pod' : workloadName(pod);
  const pods = unnamed
    ? 'a pod that the input does not name'
    : `${replicas.length > 1 ? 'pods' : 'pod'} ${listOf(replicas.map(qualifiedName), 3)}`;
  const ownReplicas = obstacle.workloads.size === 1 && obstacle.workloads.has(podSubject(pod));
  return {
    kind: 'unschedulable-host-port',
    severity: 'warning',
    node: null,
    subject: podSubject(pod),
    ports,
    title: `${unnamed ? 'A pod' : name} is Pending for ${phrase}`,
    summary: paragraph(
      `${pods} cannot be scheduled for want of ${phrase}.`,
      obstacle.names ? `In the way: ${obstacle.names}.` : 'The pods in its way are not in sight.',
    ),
    remedy: ownReplicas
      ? `Only one pod of ${name} fits on a node. Run fewer replicas or add nodes; in a rollout, set maxSurge to 0 so that the old pod goes first.`
      : !areMovable(ports)
        ? `${ports.map((port) => whyFixed(port)).find(Boolean)} Give the two pods different hostIPs, or let ${name} run on nodes where the port is free.`
        : `Give ${name} another port${pod.hostNetwork ? ' (under hostNetwork every containerPort is a host port)' : ' as its hostPort'}, or let it run on nodes where the port is free.`,
    command: unnamed ? 'kubectl get pods -A --field-selector status.phase=Pending' : describeObject('pod', pod),
    evidence: [
      { type: 'event', text: `The scheduler on ${unnamed ? name : qualifiedName(pod)}: ${pod.unschedulable}` },
      ...obstacle.evidence,
    ],
  };
}
