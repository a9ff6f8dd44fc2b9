import { startsPods } from '@/lib/catalog/behaviour/kubelet';
import type { Component } from '@/lib/catalog/component';
import { embeds, replaces, requiredPorts } from '@/lib/catalog/default-ports';
import { explainBind } from '@/lib/diagnosis/bind-explanation';
import { showPodsOn, showProcesses } from '@/lib/diagnosis/commands';
import { errorEvidence, gather, podEvidence } from '@/lib/diagnosis/evidence';
import { expectedOn, type Expected } from '@/lib/diagnosis/expected';
import { cannotBindLocalhost } from '@/lib/diagnosis/localhost';
import { pairOf, type Peers } from '@/lib/diagnosis/peers';
import type { Rule } from '@/lib/diagnosis/rule';
import { distinctPorts, listOf, paragraph } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { isDown } from '@/lib/ledger/pod-identity';
import { isListener } from '@/lib/ledger/port-use';
import { groupsOf } from '@/lib/model/group-by';
import { qualifiedName } from '@/lib/model/names';
import type { Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';

export const missingComponent: Rule = ({ ledger, peers, daemonSets, isExplained, ...input }) => {
  const { view } = ledger;
  if (!isSeen(ledger.view) || view.node?.leaving) return [];
  const absent = expectedOn(view, peers, daemonSets, ledger.catalog).filter(
    (expected) => isAbsent(expected, ledger, peers) && !isReplaced(expected, ledger, peers),
  );
  // Without kubelet no pod starts, so whatever else is absent follows from that.
  const root = absent.find(({ component }) => startsPods(component));

  const failuresOf = (name: string) =>
    input.failedBinds.filter(({ program, resolved }) => program.key === name && !resolved);
  // A program that retries a failed bind runs without a socket, so only a process list shows that it is gone.
  const mayBeRetrying = (name: string) => !view.complete.processes && failuresOf(name).length > 0;

  return (root ? [root] : absent)
    .filter(({ component: { name } }) => !isExplained(name) && !mayBeRetrying(name))
    .map((expected) => {
      const { component, because, pod, starting } = expected;
      const { name } = component;
      const gone = root ? absent : [expected];
      const others = gone.filter((other) => other !== expected).map((other) => other.component.name);
      const failedBinds = failuresOf(name);
      const [failed] = groupsOf(failedBinds, ({ error }) => error.cause).map((alike) => explainBind(alike, ledger));
      const blameLocalhost = root !== undefined && cannotBindLocalhost(view);
      const firstStep = blameLocalhost
        ? "Correct localhost first, as this node's localhost-unbindable finding says."
        : failed?.remedy;
      const proof = view.complete.processes
        ? `No ${name} process runs on this node`
        : `${name} holds no socket on this node`;
      return {
        kind: 'missing-component',
        severity: 'critical',
        subject: name,
        component: name,
        ports: distinctPorts(gone.flatMap((each) => portsOf(each.component, peers))),
        title: `${name} is missing`,
        summary: paragraph(
          `${proof}, though ${because}.`,
          failed && `It failed to bind ${failed.endpoints}. ${failed.why}`,
          blameLocalhost && 'The likely cause is that localhost resolves to an address that the node lacks.',
          others.length > 0 &&
            `${listOf(others)} ${others.length > 1 ? 'are' : 'is'} absent too, as no pod starts without it.`,
          view.node?.ready === false && 'The Node is not Ready.',
        ),
        remedy: firstStep ? `${firstStep} Then check that ${name} starts.` : remedyFor(expected),
        command: failed?.command ?? (root || !view.node ? showProcesses(component) : showPodsOn(view.name)),
        evidence: gather(
          [{ type: view.complete.processes ? 'process' : 'socket', text: proof }],
          gone.map(({ evidence }) => evidence),
          failedBinds.map(errorEvidence),
          pod ? [podEvidence(pod, `is ${pod.phase}`)] : [],
        ),
        ...(starting && { starting }),
        explains: failedBinds,
      };
    });
};

function portsOf(component: Component, peers: Peers): Port[] {
  const held = peers.ports.filter((port) => port.component === component);
  return held.length ? held : requiredPorts(component);
}

function isAbsent({ component, pod }: Expected, ledger: Ledger, peers: Peers): boolean {
  const { complete } = ledger.view;
  if (ledger.running.has(component.name)) return false;
  const ports = [...portsOf(component, peers), ...requiredPorts(component)];
  const unowned = ports.length
    ? ports.flatMap((port) => ledger.listenersOn(port))
    : ledger.uses.filter(isListener).filter(({ protocol }) => protocol === 'tcp');
  if (unowned.some(({ owners, socket }) => !owners.length && !socket.kernel)) return false;
  if (complete.processes) return true;
  // Sockets alone cannot show a process that has none, so a pod that says it runs is believed.
  return complete.tcp && (!pod || isDown({ pod }));
}

function isReplaced({ component, by }: Expected, ledger: Ledger, peers: Peers): boolean {
  return [...ledger.running.values()].some(({ component: other }) => {
    if (embeds(other, component.name) || (startsPods(component) && startsPods(other))) return true;
    if (replaces(other, component.name) && requiredPorts(component).some((port) => ledger.holds(other, port)))
      return true;
    if (by === 'daemon-set') return false;
    if (by === 'recent') return replaces(other, component.name) && !other.replacesOnlyOnPort;
    // Where peers run both, as with Calico beside kube-proxy, neither stands in for the other.
    const alternative =
      replaces(other, component.name) || replaces(component, other.name) || (component.cni && other.cni);
    return alternative && !peers.sideBySide.has(pairOf(component.name, other.name));
  });
}

function remedyFor({ component, pod, by }: Expected): string {
  const { name } = component;
  if (startsPods(component))
    return `Find why ${name} is not running, in its systemd unit's status and journal on the node, and start it.`;
  if (pod)
    return `Read the events and the previous log of pod ${qualifiedName(pod)} to learn why its container is not running.`;
  if (by === 'daemon-set') return `The DaemonSet has no pod on this node. Read its events to learn why.`;
  return `If ${name} is a DaemonSet, check that its selector and tolerations cover this node. If it is a static pod, check its manifest in /etc/kubernetes/manifests and kubelet's log; restarting kubelet makes it read the manifest again.`;
}
