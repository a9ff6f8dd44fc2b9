import { KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import { defaultPort, mayBeProcessOf, requiredPorts, RIGHT, standsInFor } from '@/lib/catalog/default-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import { isDown, isReady, mayBeInPod } from '@/lib/ledger/pod-identity';
import {
  isConnection,
  isPodUse,
  wantedBy,
  type Held,
  type PodUse,
  type WantedByComponent,
} from '@/lib/ledger/port-use';
import type { Evidence } from '@/lib/model/finding';
import type { Owner } from '@/lib/model/node-view';
import { portKey, samePort } from '@/lib/model/port';
import { isPasted, isSeen } from '@/lib/model/sight';
import { errorEvidence, evidenceOf, podEvidence, processEvidence } from './evidence';
import type { FailedBind } from './failed-binds';
import type { Peers } from './peers';
import { componentProgram, isProcessOf, podProgram, type Program } from './program';

/** A port that a program needs, and that someone else is known to hold. `use` is what shows the need. */
export type Blocked = {
  use: FailedBind | PodUse | WantedByComponent;
  program: Program;
  holders: Held[];
  evidence: Evidence[];
};

/** `all` has each port that makes a conflict. `inferred` has each that only peers or an embedded component show a need for. */
export function blockedOn(ledger: Ledger, peers: Peers, failedBinds: FailedBind[]) {
  const fresh = isSeen(ledger.view);
  const all = withOneProgramPerPod([
    ...failedBinds.flatMap(blockedBind),
    ...(fresh ? blockedPods(ledger) : []),
    ...blockedComponents(ledger),
  ]);

  // These needs are only inferred. They add to a program's finding, but give no port a second finding.
  const inferred = [...blockedEmbedded(ledger), ...(fresh ? blockedByPeers(ledger, peers) : [])];
  for (const weak of inferred) {
    const hasFinding = all.some(({ program }) => program.key === weak.program.key);
    if (hasFinding || !all.some(({ use }) => samePort(use, weak.use))) all.push(weak);
  }
  return { all, inferred };
}

/** A pod may be known as a component by only some of its ports or errors. It is still one program, with one finding. */
function withOneProgramPerPod(all: Blocked[]): Blocked[] {
  const components = new Map(
    all.flatMap(({ program: { podPort, component } }) => (podPort && component ? [[podPort.pod, component]] : [])),
  );
  return all.map((each) => {
    const { podPort, component } = each.program;
    return podPort && !component ? { ...each, program: podProgram(podPort, components.get(podPort.pod)) } : each;
  });
}

function blockedBind(use: FailedBind): Blocked[] {
  const { error, program, others, resolved } = use;
  if (error.cause !== 'address-in-use' || !others.length || resolved) return [];
  const pod = program.podPort ? [podEvidence(program.podPort.pod, `needs ${portKey(error)} on the node`)] : [];
  return [{ use, program, holders: others, evidence: [errorEvidence(use), ...pod] }];
}

/** A host-network pod needs the ports that it declares or is probed on. */
const blockedPods = (ledger: Ledger): Blocked[] =>
  ledger.uses.filter(isPodUse).flatMap((use) => {
    if (use.how !== 'declared' || use.pod.terminating) return [];
    const mayBeOwn = ({ owners }: Held) =>
      !owners.length || owners.some((owner) => mayBeInPod(owner, use, ledger.catalog));
    if (ledger.listenersOn(use, use.pod).some(mayBeOwn)) return [];
    const program = podProgram(use, use.component);
    const holders = ledger.holders(use).filter((holder) => holder.via === 'listener' || !mayBeOwn(holder));
    if (!holders.length || worksWithout(use, program, holders, ledger)) return [];
    const remark = `uses the host's network and ${use.via === 'probe' ? 'is probed on' : 'declares'} ${portKey(use)}`;
    return { use, program, holders, evidence: [podEvidence(use.pod, remark)] };
  });

/** A declared port binds nothing by itself, so a pod that works may simply not use it. */
function worksWithout(use: PodUse, { component, key }: Program, holders: Held[], ledger: Ledger): boolean {
  if (isDown(use)) return false;
  const owners = holders.flatMap((holder) => holder.owners);
  if (owners.some((owner) => standsInFor(ledger.componentOf(owner), key))) return true;
  if (!isReady(use)) return false;
  if (use.via === 'probe' && owners.some((owner) => ledger.rightOf(owner, use) === RIGHT.full)) return true;
  if (component && defaultPort(component, use)) return ledger.hasMoved(component, use);
  const isUndeclared = ({ port }: Held) => !use.pod.ports.some((declared) => declared.port === port);
  return ledger.listenersOf(use.pod).some((listener) => listener.protocol === use.protocol && isUndeclared(listener));
}

const blocked = (use: WantedByComponent, holders: Held[], evidence: Evidence[]): Blocked[] =>
  holders.length ? [{ use, program: componentProgram(use.component), holders, evidence }] : [];

/** A running component needs its default ports, and kube-proxy every health-check node port. */
function blockedComponents(ledger: Ledger): Blocked[] {
  const { view, running } = ledger;
  function check(use: WantedByComponent, ...more: Evidence[]) {
    const { component, processes, listeners } = running.get(use.component.name)!;
    // Pasted ps output also lists processes in pods' own networks, and a filtered listing hides other ports.
    const surelyOnHost = component.singleton !== undefined || listeners.length > 0 || !isPasted(view);
    if (!surelyOnHost || !(component.expected || view.complete.tcp)) return [];
    // Only a whole listing shows that a connection has no listener behind it.
    const holders = othersOn(use, ledger).filter((holder) => view.complete[use.protocol] || !isConnection(holder));
    if (!holders.length) return [];
    const without = [...processes.values()]
      .sort((a, b) => a.pid - b.pid)
      .map((owner) => processEvidence(owner, `runs without ${portKey(use)}`));
    return blocked(use, holders, [...without, ...more]);
  }

  const proxy = isSeen(view) ? running.get(KUBE_PROXY)?.component : undefined;
  const healthChecks = [...ledger.byPort.values()]
    .flatMap(([first]) => ledger.services.on(first))
    .flatMap((use) =>
      proxy && use.via === 'health-check' ? check(wantedBy(proxy, 'component', use), evidenceOf(use)) : [],
    );
  return [...ledger.lacking.flatMap((use) => (use.embedded ? [] : check(use))), ...healthChecks];
}

/** The components inside a process such as k3s. */
const blockedEmbedded = (ledger: Ledger): Blocked[] =>
  ledger.lacking.flatMap((use) => {
    if (!use.embedded || !ledger.view.complete.tcp) return [];
    const text = `${use.component.name} runs ${use.embedded} inside itself, without ${portKey(use)}`;
    return blocked(use, othersOn(use, ledger), [{ type: 'process', text }]);
  });

/** The ports that a component holds on the other nodes of the pool. */
const blockedByPeers = (ledger: Ledger, peers: Peers): Blocked[] =>
  peers.ports.flatMap((use) => {
    const { component } = use;
    // A component that stopped leaves connections in TIME_WAIT on its own port, and they block nothing.
    const holders = othersOn(use, ledger).filter(
      (holder) => !isConnection(holder) || (holder.owners.length > 0 && ledger.view.complete[use.protocol]),
    );
    if (!holders.length) return [];
    // Peers have moved it to this port, while this node's copy holds all its defaults.
    if (!defaultPort(component, use) && requiredPorts(component).every((own) => ledger.holds(component, own)))
      return [];
    const text = `On other nodes of its pool, ${component.name} holds ${portKey(use)}`;
    return blocked(use, holders, [{ type: 'peers', text }]);
  });

/** The sockets in a component's way. No error proves that it wants the port, so none count if any may rightly be there. */
function othersOn(use: WantedByComponent, ledger: Ledger): Held[] {
  const { component } = use;
  if (ledger.holds(component, use)) return [];
  const holders = ledger.holders(use);
  if (!holders.length || ledger.hasMoved(component, use)) return [];
  const program = componentProgram(component);
  // A web server's right to port 80 does not cover the link-local address that a component needs on it.
  const sharesRight = defaultPort(component, use)?.scope !== 'link-local';
  const mayBeIt = (owner: Owner) =>
    mayBeProcessOf(owner, component) ||
    isProcessOf(owner, program, ledger) ||
    standsInFor(ledger.componentOf(owner), component.name);
  const hasRight = (owner: Owner) => sharesRight && ledger.rightOf(owner, use) > RIGHT.none;
  const mayBeRightful = (holder: Held) =>
    holder.owners.some(mayBeIt) || (!isConnection(holder) && (!holder.owners.length || holder.owners.some(hasRight)));
  return holders.some(mayBeRightful) ? [] : holders;
}
