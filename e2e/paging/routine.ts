// Work that must page nobody.
import { TABLES } from '@/lib/fleet/simulated-cluster.fixture';
import { trimEvent } from '@/lib/objects/event';
import { DAY, HOUR, MINUTE, type Day, type Story } from './day';

type NodeWork = (day: Day, node: string) => Story;

/** Nothing in the API says that a static pod is being replaced. */
function* replaceStaticPod({ fleet }: Day, node: string): Story {
  fleet.publish(node, TABLES.withoutProxy);
  yield 50;
  fleet.publish(node, TABLES.healthy);
}

function* replacePod(day: Day, node: string, longest = 100): Story {
  day.fleet.publish(node, TABLES.withoutProxy);
  day.proxyPod(node, 'ContainerCreating');
  yield day.between(20, longest);
  day.fleet.publish(node, TABLES.healthy);
  day.proxyPod(node);
}

function* surgePod(day: Day, node: string): Story {
  day.fleet.publish(node, TABLES.twice);
  yield day.between(5, 45);
  day.fleet.publish(node, TABLES.healthy);
}

function* upgradeAgent(day: Day, node: string): Story {
  day.fleet.stopAgent(node);
  yield day.between(20, 170);
  day.fleet.startAgent(node);
}

/** The agent's last report lacks kube-proxy, which stopped first. */
function* powerOff({ fleet }: Day, node: string): Story {
  fleet.publish(node, TABLES.withoutProxy);
  yield 10;
  fleet.stopAgent(node);
  yield 50;
  fleet.setNode(node, { ready: false });
}

function* reboot(day: Day, node: string): Story {
  yield* powerOff(day, node);
  yield day.between(10, 3 * MINUTE);
  day.fleet.setNode(node, { ready: true });
  day.fleet.startAgent(node);
  yield day.between(5, 40);
  day.fleet.publish(node, TABLES.healthy);
}

function* upgradeNode(day: Day, node: string): Story {
  day.fleet.setNode(node, { cordoned: true });
  yield day.between(30, 2 * MINUTE);
  day.fleet.publish(node, TABLES.withoutKubelet);
  yield day.between(30, 3 * MINUTE);
  yield* reboot(day, node);
  day.fleet.setNode(node, { cordoned: false });
}

function* join(day: Day, node: string): Story {
  day.fleet.addNode(node, undefined, { ready: false });
  yield day.between(45, 75);
  day.fleet.startAgent(node);
  yield* replacePod(day, node, 3 * MINUTE);
  day.fleet.setNode(node, { ready: true });
}

/** A pod waits for a node, which comes, works and is removed. */
function* scaleUpAndDown(day: Day, node: string): Story {
  const { fleet } = day;
  const name = `edge-${node}`;
  fleet.setPod(day.pendingPod('edge', name));
  yield day.between(5, 20);
  const involvedObject = { kind: 'Pod', namespace: 'apps', name };
  fleet.apply('event', name, trimEvent({ reason: 'TriggeredScaleUp', involvedObject }));
  yield day.between(1 * MINUTE, 4 * MINUTE);
  yield* join(day, node);
  fleet.apply('pod', `apps/${name}`);
  yield day.between(5 * MINUTE, 10 * MINUTE);
  fleet.setNode(node, { leaving: true });
  yield day.between(10, 2 * MINUTE);
  yield* powerOff(day, node);
  fleet.removeNode(node);
  fleet.apply('event', name);
}

/** A spot node is taken without warning, and its Node stays for a long while. */
function* dieWithoutWarning(day: Day, node: string): Story {
  yield* join(day, node);
  yield 5 * MINUTE;
  yield* powerOff(day, node);
  yield day.between(15 * MINUTE, 90 * MINUTE);
  day.fleet.removeNode(node);
}

/** Plans the day, and tells how often each kind of work is done. */
export function planRoutine(day: Day, nodes: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  const plan = (second: number, work: NodeWork, node: string) => {
    counts[work.name] = (counts[work.name] ?? 0) + 1;
    day.at(second, work(day, node));
  };
  const rollOut = (hour: number, work: NodeWork, atOnce: number, everySeconds: number) =>
    nodes.forEach((node, index) => plan(hour * HOUR + Math.floor(index / atOnce) * everySeconds, work, node));

  rollOut(1, replaceStaticPod, 5, 45);
  rollOut(3, replacePod, 10, 100);
  rollOut(5, upgradeNode, 25, 11 * MINUTE);
  rollOut(10, upgradeAgent, 50, 3 * MINUTE);
  rollOut(12, surgePod, 5, 30);
  rollOut(14, reboot, 10, 4 * MINUTE);
  rollOut(19, replaceStaticPod, 50, 50);
  for (let second = 0; second < DAY; second += 40) plan(second, scaleUpAndDown, `burst-${second}`);
  for (let second = 0; second < DAY; second += 30 * MINUTE) plan(second, dieWithoutWarning, `spot-${second}`);
  return counts;
}
