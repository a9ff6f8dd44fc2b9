// Faults that must page once each.
import { TABLES } from '@/lib/fleet/simulated-cluster.fixture';
import type { FindingKind } from '@/lib/model/finding';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import { HOUR, MINUTE, type Day, type Story } from './day';

export const FAULT_SECONDS = 15 * MINUTE;
/** An agent reports a change at its next scan. */
const SCAN_SECONDS = 5;
/** The first nodes of the fleet take no part in routine work, which would repair their faults. */
export const SET_ASIDE = 10;

export type Fault = { name: string; kind: FindingKind; hour: number; story(day: Day, nodes: string[]): Story };

const lasting = (table: SocketTableSpec, count: number, podReason?: string) =>
  function* (day: Day, all: string[]): Story {
    const nodes = all.slice(0, count);
    for (const node of nodes) {
      day.fleet.publish(node, table);
      day.proxyPod(node, podReason);
    }
    yield FAULT_SECONDS;
    for (const node of nodes) {
      day.fleet.publish(node, TABLES.healthy);
      day.proxyPod(node);
    }
  };

/** kubelet waits 10 s after the first crash, and twice as long after each further one. */
function* crashLoop(day: Day, [node = '']: string[]): Story {
  for (let restarts = 1, end = day.second + FAULT_SECONDS; day.second < end; restarts++) {
    day.fleet.publish(node, TABLES.withoutProxy);
    day.proxyPod(node, 'CrashLoopBackOff', restarts);
    yield Math.min(5 * 2 ** restarts, 300, end - day.second);
    day.fleet.publish(node, TABLES.healthy);
    day.proxyPod(node);
    yield 20;
  }
}

/** systemd restarts it every 10 s, so that no absence outlasts the grace. */
function* kubeletCrashLoop({ fleet }: Day, [node = '']: string[]): Story {
  for (let passed = 0; passed < FAULT_SECONDS; passed += 15) {
    fleet.publish(node, TABLES.withoutKubelet);
    yield 10;
    fleet.publish(node, TABLES.healthy);
    yield 5;
  }
}

function* kubeletDown(day: Day, nodes: string[]): Story {
  day.fleet.setNode(nodes[0]!, { ready: false });
  yield* lasting(TABLES.withoutKubelet, 1)(day, nodes);
  day.fleet.setNode(nodes[0]!, { ready: true });
}

function* neverStarts({ fleet }: Day): Story {
  fleet.addNode('broken', undefined, { ready: false });
  yield 30;
  fleet.startAgent('broken', TABLES.withoutProxy);
  yield FAULT_SECONDS - 30;
  fleet.removeNode('broken');
}

function* stuckPending(day: Day): Story {
  day.fleet.setPod(day.pendingPod('gateway', 'gateway-1'));
  yield FAULT_SECONDS;
  day.fleet.apply('pod', 'apps/gateway-1');
}

/** Nobody repairs it: the alert must end because the node is dead. */
function* faultThenDeath({ fleet }: Day, nodes: string[]): Story {
  const node = nodes[SET_ASIDE - 1]!;
  fleet.publish(node, TABLES.twice);
  yield FAULT_SECONDS - 50;
  fleet.stopAgent(node);
  yield 50;
  fleet.setNode(node, { ready: false });
}

export const FAULTS: Fault[] = [
  {
    hour: 1.25,
    kind: 'missing-component',
    name: 'A rollout is stuck in ContainerCreating',
    story: lasting(TABLES.withoutProxy, 3, 'ContainerCreating'),
  },
  {
    hour: 3.25,
    kind: 'missing-component',
    name: 'A rollout is stuck in ImagePullBackOff',
    story: lasting(TABLES.withoutProxy, 3, 'ImagePullBackOff'),
  },
  { hour: 4, kind: 'missing-component', name: 'kube-proxy is in a crash loop', story: crashLoop },
  { hour: 6, kind: 'missing-component', name: 'kubelet is in a crash loop', story: kubeletCrashLoop },
  { hour: 7, kind: 'missing-component', name: 'kubelet is down, and the node not Ready', story: kubeletDown },
  { hour: 9, kind: 'missing-component', name: 'kube-proxy never starts on a new node', story: neverStarts },
  { hour: 11, kind: 'unschedulable-host-port', name: 'A pod is Pending, and no node comes', story: stuckPending },
  { hour: 12.25, kind: 'duplicate-owner', name: 'kube-proxy runs twice on 6 nodes', story: lasting(TABLES.twice, 6) },
  {
    hour: 15,
    kind: 'port-conflict',
    name: 'Port 10256 is taken on 4 nodes, across a restart',
    story: lasting(TABLES.taken(), 4),
  },
  { hour: 21, kind: 'port-conflict', name: 'Port 10256 is taken on 400 nodes', story: lasting(TABLES.taken(), 400) },
  { hour: 22, kind: 'duplicate-owner', name: 'kube-proxy runs twice on a node that then dies', story: faultThenDeath },
];

/** When Portlight's server stops, for a minute: in a rollout, in the upgrade of the nodes, and in a fault. */
export const RESTARTS = [2 * HOUR, 8 * HOUR, 15 * HOUR + 6 * MINUTE];

/** Just after a scrape, which is the worst case for a wait of whole half-minutes. */
export const startOf = ({ hour }: Fault) => hour * HOUR + 1 - SCAN_SECONDS;

export function planFaults(day: Day, nodes: string[]) {
  for (const fault of FAULTS) day.at(startOf(fault) + SCAN_SECONDS, fault.story(day, nodes));
}
