import { KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import type { Component } from '@/lib/catalog/component';
import { defaultPort, mayBeProcessOf, requiredPorts, RIGHT, standsInFor } from '@/lib/catalog/default-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import { isConnection, wantedBy, type Held, type WantedByComponent } from '@/lib/ledger/port-use';
import type { Evidence } from '@/lib/model/finding';
import type { Owner } from '@/lib/model/node-view';
import { portKey } from '@/lib/model/port';
import { isPasted, isSeen } from '@/lib/model/sight';
import type { Blocked } from './blocked';
import { evidenceOf, processEvidence } from './evidence';
import type { Peers } from './peers';
import { componentProgram, isProcessOf } from './program';

const blocked = (use: WantedByComponent, holders: Held[], evidence: Evidence[]): Blocked[] =>
  holders.length ? [{ use, program: componentProgram(use.component), holders, evidence }] : [];

/** A running component needs its default ports, and kube-proxy every health-check node port. */
export function blockedComponents(ledger: Ledger): Blocked[] {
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
export const blockedEmbedded = (ledger: Ledger): Blocked[] =>
  ledger.lacking.flatMap((use) => {
    if (!use.embedded || !ledger.view.complete.tcp) return [];
    const text = `${use.component.name} runs ${use.embedded} inside itself, without ${portKey(use)}`;
    return blocked(use, othersOn(use, ledger), [{ type: 'process', text }]);
  });

/** The ports that a component holds on the other nodes of the pool. */
export const blockedByPeers = (ledger: Ledger, peers: Peers): Blocked[] =>
  peers.ports.flatMap((use) => {
    const { component } = use;
    // A component that stopped leaves connections in TIME_WAIT on its own port, and they block nothing.
    const holders = othersOn(use, ledger).filter(
      (holder) => !isConnection(holder) || (holder.owners.length > 0 && ledger.view.complete[use.protocol]),
    );
    if (!holders.length || keepsDefaults(component, use, ledger)) return [];
    const text = `On other nodes of its pool, ${component.name} holds ${portKey(use)}`;
    return blocked(use, holders, [{ type: 'peers', text }]);
  });

/** Peers have moved it to this port, while this node's copy holds all its defaults. */
const keepsDefaults = (component: Component, use: WantedByComponent, ledger: Ledger) =>
  !defaultPort(component, use) && requiredPorts(component).every((own) => ledger.holds(component, own));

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
