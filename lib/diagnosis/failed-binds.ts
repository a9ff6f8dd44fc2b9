import { isHealthCheckError, KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import { replaces } from '@/lib/catalog/default-ports';
import { EVERY_ADDRESS } from '@/lib/ledger/bind-address';
import type { Ledger } from '@/lib/ledger/ledger';
import { isDown } from '@/lib/ledger/pod-identity';
import { isConnection, MOST_COMPARED, type Held, type WantedByError } from '@/lib/ledger/port-use';
import { HOST_PORT_REASON, MIN_HOST_PID, type BindError } from '@/lib/model/bind-error';
import { groupsOf } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/compare-text';
import type { NodeView, Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { comparePorts, portKey, samePort } from '@/lib/model/port';
import { isProcessOf, whoFailed, type Program } from './program';

/** A bind error, compared with the node's sockets. */
export type FailedBind = WantedByError & {
  program: Program;
  /** The sockets in its way: those known to be someone else's, the program's own, and those of an unknown owner. */
  others: Held[];
  own: Held[];
  unowned: Held[];
  /** An agent's sockets show that the fault is gone. */
  resolved: boolean;
};

export function failedBindsOf(ledger: Ledger): FailedBind[] {
  const sorted = ledger.uses
    .filter((use) => use.via === 'bind-error')
    .sort((a, b) => comparePorts(a, b) || compareText(JSON.stringify(a.error), JSON.stringify(b.error)));
  return groupsOf(sorted, ({ error }) => `${portKey(error)} ${error.cause}`)
    .flatMap((alike) => alike.slice(0, MOST_COMPARED))
    .flatMap((use) => {
      const { error } = use;
      const pod = ledger.podOf(error);
      if (!concernsHost(error, pod, ledger.view)) return [];
      const failed = withHolders(use, whoFailed(error, pod, ledger), ledger);
      return [{ ...failed, resolved: socketsAreNewer(error, ledger.view) && isResolved(failed, ledger) }];
    });
}

function concernsHost(error: BindError, pod: Pod | undefined, view: NodeView): boolean {
  if (!error.pod) return true;
  // A watched cluster lists every pod that uses the host's ports, while a capture may list none.
  if (!pod) return view.sight === 'capture' || (view.sight === 'no-agent' && !view.node);
  // The runtime binds a placeholder on the host for a hostPort, and reports its failure as the pod's event.
  return (
    pod.hostNetwork ||
    error.reason === HOST_PORT_REASON ||
    (error.source === 'event' && pod.ports.some((port) => samePort(port, error)))
  );
}

/** An error may give a host name, which could stand for any of the node's addresses. */
const resolvedAddress = (address: string) =>
  address === 'localhost' ? '127.0.0.1' : /^[\d.]+$|:/.test(address) ? address : EVERY_ADDRESS;

function withHolders(use: WantedByError, program: Program, ledger: Ledger): FailedBind {
  const failed: FailedBind = { ...use, program, others: [], own: [], unowned: [], resolved: false };
  const { pid = 0 } = use.error;
  const isOwn = (owner: Owner) => (owner.pid === pid && pid >= MIN_HOST_PID) || isProcessOf(owner, program, ledger);
  const holders = ledger.holders({ ...use, address: resolvedAddress(use.address) });
  // An IPv6-only socket explains a failure on 0.0.0.0 only if nothing else does.
  const hasIPv4 = use.address === '0.0.0.0' && holders.some(({ v6Only }) => !v6Only);
  for (const holder of holders.filter(({ v6Only }) => !(v6Only && hasIPv4))) {
    // An outbound connection is in the way whoever made it, and is no sign of a second copy.
    if (!isConnection(holder) && holder.owners.some(isOwn)) failed.own.push(holder);
    else if (holder.owners.length || holder.socket.kernel || holder.via !== 'listener') failed.others.push(holder);
    else failed.unowned.push(holder);
  }
  return failed;
}

/** Whether the sockets were listed after the error. In pasted output that is usually unknown. */
function socketsAreNewer(
  { lastAt, source, beforeListing }: BindError,
  { sight, heardAt, scannedAt }: NodeView,
): boolean {
  if (beforeListing) return true;
  if (scannedAt && source === 'event') return !lastAt || Date.parse(lastAt) <= Date.parse(scannedAt);
  if (sight !== 'stale') return sight === 'live';
  return !lastAt || !heardAt || Date.parse(lastAt) <= Date.parse(heardAt);
}

function isResolved({ error, program, others, own, unowned }: FailedBind, ledger: Ledger): boolean {
  const { component, podPort, alias } = program;
  const { view, services } = ledger;
  const running = component && ledger.running.get(component.name);
  const holdsPort = ledger.listens((owner) => isProcessOf(owner, program, ledger), error, podPort?.pod);
  const moved = component !== undefined && !podPort && ledger.hasMoved(component, error);

  if (error.cause !== 'address-in-use') {
    if (error.cause === 'address-unavailable' && view.addresses?.includes(error.address)) return true;
    if (error.port === 0) return Boolean(running?.listeners.length);
    return holdsPort || moved || (!component && !podPort && !alias && others.length > 0);
  }
  // Holding the port resolves it, unless a second copy could be running unseen.
  if (holdsPort) return !view.unread?.some(({ part }) => part === 'processes');
  if (moved) return true;

  const runs = podPort ? !isDown(podPort) : running !== undefined;
  const serviceIsGone = error.service !== undefined && services.on(error).length === 0;
  if (others.length + own.length + unowned.length === 0)
    return view.complete[error.protocol] && (!runs || serviceIsGone);
  // With no Service in sight at all, the list of Services may be what is missing.
  if (serviceIsGone && services.all.length > 0) return true;
  const isSuccessor = ({ owners }: Held) => owners.some((owner) => replaces(ledger.componentOf(owner), program.key));
  return !runs && !podPort && others.some(isSuccessor);
}

/** Dual-stack kube-proxy opens a health-check port once for each family, and the second bind fails on the first. */
export function isDualStackRepeat({ error, program, others, own, unowned }: FailedBind, ledger: Ledger): boolean {
  if (error.cause !== 'address-in-use' || program.key !== KUBE_PROXY || others.length) return false;
  const check = ledger.services.on(error).find(({ via }) => via === 'health-check');
  if (!check) return own.length > 0 && isHealthCheckError(error);
  return check.service.dualStack && (own.length + unowned.length > 0 || !ledger.view.complete.tcp);
}
