import { startsPods } from '@/lib/catalog/behaviour/kubelet';
import type { Component } from '@/lib/catalog/component';
import { embeds, replaces, requiredPorts } from '@/lib/catalog/default-ports';
import { explainBind } from '@/lib/diagnosis/bind-explanation';
import { showPodsOn, showProcesses } from '@/lib/diagnosis/commands';
import { errorEvidence, gather, podEvidence } from '@/lib/diagnosis/evidence';
import type { FailedBind } from '@/lib/diagnosis/failed-binds';
import { cannotBindLocalhost } from '@/lib/diagnosis/localhost';
import { pairOf, type Peers } from '@/lib/diagnosis/peers';
import type { Rule } from '@/lib/diagnosis/rule';
import { distinctPorts, listOf, paragraph } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { isDown } from '@/lib/ledger/pod-identity';
import { isListener } from '@/lib/ledger/port-use';
import type { Evidence } from '@/lib/model/finding';
import { groupsOf } from '@/lib/model/group-by';
import { compareText, qualifiedName } from '@/lib/model/names';
import type { Pod } from '@/lib/model/objects';
import type { Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { workloadName } from '@/lib/model/workload';

const isUnresolved =
  (name: string) =>
  ({ program, resolved }: FailedBind) =>
    program.key === name && !resolved;

export const missingComponent: Rule = ({ ledger, peers, isExplained, ...input }) => {
  const { view } = ledger;
  if (!isSeen(ledger.view) || view.node?.leaving) return [];
  const absent = peers.expected.filter(
    (component) => isAbsent(component, ledger, peers) && !isReplaced(component, ledger, peers),
  );
  // Without kubelet no pod starts, so whatever else is absent follows from that.
  const root = absent.find(startsPods);

  // A program that retries a failed bind runs without a socket, so only a process list shows that it is gone.
  const mayBeRetrying = (name: string) => !view.complete.processes && input.failedBinds.some(isUnresolved(name));

  return (root ? [root] : absent)
    .filter(({ name }) => !isExplained(name) && !mayBeRetrying(name))
    .map((component) => {
      const { name } = component;
      const gone = root ? absent : [component];
      const others = gone.filter((other) => other !== component).map((other) => other.name);
      const pod = podOf(component, ledger);
      const failedBinds = input.failedBinds.filter(isUnresolved(name));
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
        ports: distinctPorts(gone.flatMap((each) => portsOf(each, peers))),
        title: `${name} is missing`,
        summary: paragraph(
          `${proof}, though other nodes of its pool run it.`,
          failed && `It failed to bind ${failed.endpoints}. ${failed.why}`,
          blameLocalhost && 'The likely cause is that localhost resolves to an address that the node lacks.',
          others.length > 0 &&
            `${listOf(others)} ${others.length > 1 ? 'are' : 'is'} absent too, as no pod starts without it.`,
          view.node?.ready === false && 'The Node is not Ready.',
        ),
        remedy: firstStep ? `${firstStep} Then check that ${name} starts.` : remedyFor(component, pod),
        command: failed?.command ?? (root || !view.node ? showProcesses(component) : showPodsOn(view.name)),
        evidence: gather(
          [{ type: view.complete.processes ? 'process' : 'socket', text: proof }],
          gone.map((each): Evidence => ({ type: 'peers', text: `Other nodes of its pool run ${each.name}` })),
          failedBinds.map(({ error }) => errorEvidence(error)),
          pod ? [podEvidence(pod, `is ${pod.phase}`)] : [],
        ),
        explains: { failedBinds },
      };
    });
};

function portsOf(component: Component, peers: Peers): Port[] {
  const held = peers.ports.filter((port) => port.component === component);
  return held.length ? held : requiredPorts(component);
}

function isAbsent(component: Component, ledger: Ledger, peers: Peers): boolean {
  const { complete } = ledger.view;
  if (ledger.running.has(component.name)) return false;
  const ports = [...portsOf(component, peers), ...requiredPorts(component)];
  const unowned = ports.length
    ? ports.flatMap((port) => ledger.listenersOn(port))
    : ledger.uses.filter(isListener).filter(({ protocol }) => protocol === 'tcp');
  if (unowned.some(({ owners, socket }) => !owners.length && !socket.kernel)) return false;
  if (complete.processes) return true;
  // Sockets alone cannot show a process that has none, so the pod's status gets the benefit of the doubt.
  const pod = podOf(component, ledger);
  return complete.tcp && (!pod || isDown({ protocol: 'tcp', port: 0, pod }));
}

function isReplaced(component: Component, ledger: Ledger, peers: Peers): boolean {
  return [...ledger.running.values()].some(({ component: other }) => {
    if (embeds(other, component.name) || (startsPods(component) && startsPods(other))) return true;
    if (replaces(other, component.name) && requiredPorts(component).some((port) => ledger.holds(other, port)))
      return true;
    // Where peers run both, as with Calico beside kube-proxy, neither stands in for the other.
    const alternative = replaces(other, component.name) || replaces(component, other.name);
    return alternative && !peers.sideBySide.has(pairOf(component.name, other.name));
  });
}

function podOf({ name, processes }: Component, { view }: Ledger): Pod | undefined {
  const isCalled = (text: string) => text === name || processes.includes(text);
  return view.pods
    .filter((pod) => isCalled(workloadName(pod)) || pod.containers.some((container) => isCalled(container.name)))
    .sort((a, b) => compareText(a.name, b.name))[0];
}

function remedyFor(component: Component, pod: Pod | undefined): string {
  const { name } = component;
  if (startsPods(component))
    return `Find why ${name} is not running, in its systemd unit's status and journal on the node, and start it.`;
  if (pod)
    return `Read the events and the previous log of pod ${qualifiedName(pod)} to learn why its container is not running.`;
  return `If ${name} is a DaemonSet, check that its selector and tolerations cover this node. If it is a static pod, check its manifest in /etc/kubernetes/manifests and kubelet's log; restarting kubelet makes it read the manifest again.`;
}
