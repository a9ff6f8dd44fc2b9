import type { BindError } from '@/lib/model/bind-error';
import type { Pod } from '@/lib/model/objects';
import { comparePorts, portKey } from '@/lib/model/port';
import { complainerOf, isClaimant, type Claimant } from './claimant';
import { compareText, groupsOf } from './grouping';
import { isDown } from './pod-identity';
import { KUBE_PROXY, replaces } from './rights';
import type { Holder, Scene } from './scene';

/** A bind error, set against the node's sockets. */
export type Complaint = {
  error: BindError;
  claimant: Claimant;
  /** Sockets in the way that are known to be someone else's, that are the complainer's own, and whose owner is unknown. */
  rivals: Holder[];
  own: Holder[];
  unowned: Holder[];
  /** An agent's sockets show that the fault is gone. */
  settled: boolean;
};

/** Each error is set against every socket on its port, so without a bound the work would be quadratic. */
const MOST_ERRORS_A_PORT = 50;

export function readComplaints(scene: Scene): Complaint[] {
  const { view } = scene;
  const sorted = view.bindErrors.toSorted(
    (a, b) => comparePorts(a, b) || compareText(JSON.stringify(a), JSON.stringify(b)),
  );
  return groupsOf(sorted, (error) => `${portKey(error)} ${error.cause}`)
    .flatMap((errors) => errors.slice(0, MOST_ERRORS_A_PORT))
    .flatMap((error) => {
      const pod = podOf(error, view.pods);
      if (!concernsHost(error, pod, scene)) return [];
      const complaint = setAgainstSockets(error, complainerOf(error, pod, scene), scene);
      return [{ ...complaint, settled: socketsAreNewer(error, scene) && isSettled(complaint, scene) }];
    });
}

const podOf = ({ pod }: BindError, pods: Pod[]) =>
  pod && pods.find(({ name, namespace }) => name === pod.name && (pod.namespace ?? namespace) === namespace);

function concernsHost(error: BindError, pod: Pod | undefined, scene: Scene): boolean {
  if (!error.pod) return true;
  // A watched cluster lists every pod that uses the host's ports, while a capture may list none.
  if (!pod) return scene.view.sight === 'capture' || (scene.view.sight === 'no-agent' && !scene.view.node);
  // The runtime binds a placeholder on the host for a hostPort, and reports its failure as the pod's event.
  return pod.hostNetwork || (error.source === 'event' && scene.declaredOn(error).some((port) => port.pod === pod));
}

function setAgainstSockets(error: BindError, claimant: Claimant, scene: Scene): Complaint {
  const complaint: Complaint = { error, claimant, rivals: [], own: [], unowned: [], settled: false };
  for (const holder of scene.holdersOf(error, error.address)) {
    if (holder.owners.some((owner) => isClaimant(owner, claimant, scene))) complaint.own.push(holder);
    else if (holder.owners.length || holder.kernel || holder.state) complaint.rivals.push(holder);
    else complaint.unowned.push(holder);
  }
  return complaint;
}

/** In a capture, the order of the listing and the error is unknown. */
function socketsAreNewer({ lastAt }: BindError, { view }: Scene): boolean {
  if (view.sight !== 'stale') return view.sight === 'live';
  return !lastAt || !view.heardAt || Date.parse(lastAt) <= Date.parse(view.heardAt);
}

function isSettled(complaint: Complaint, scene: Scene): boolean {
  const { error, claimant, rivals, own, unowned } = complaint;
  const { component, need, alias } = claimant;
  const { view, services } = scene;
  const presence = component && scene.running.get(component.name);
  const holdsPort = scene
    .listenersOn(error)
    .some(({ owners }) => owners.some((owner) => isClaimant(owner, claimant, scene)));
  const moved = component !== undefined && !need && scene.listensElsewhere(component, error);

  if (error.cause !== 'address-in-use') {
    if (error.cause === 'address-unavailable' && view.addresses?.includes(error.address)) return true;
    if (error.port === 0) return Boolean(presence?.listeners.length);
    return holdsPort || moved || (!component && !need && !alias && rivals.length > 0);
  }
  // Holding the port settles it, unless a second copy could be running unseen.
  if (holdsPort) return !view.unread?.some(({ part }) => part === 'processes');
  if (moved) return true;

  const runs = need ? !isDown(need) : presence !== undefined;
  const serviceIsGone = error.service !== undefined && services.on(error).length === 0;
  if (rivals.length + own.length + unowned.length === 0)
    return view.complete[error.protocol] && (!runs || serviceIsGone);
  // With no Service in sight at all, the list of Services may be what is missing.
  if (serviceIsGone && !services.empty) return true;
  const isSuccessor = ({ owners }: Holder) => owners.some((owner) => replaces(scene.componentOf(owner), claimant.key));
  return !runs && !need && rivals.some(isSuccessor);
}

/** Dual-stack kube-proxy opens a health-check port once for each family, and the second bind fails on the first. */
export function isDualStackEcho({ error, claimant, rivals, own, unowned }: Complaint, scene: Scene): boolean {
  if (error.cause !== 'address-in-use' || claimant.key !== KUBE_PROXY || rivals.length) return false;
  const allocated = scene.services.on(error).find(({ via }) => via === 'health-check');
  if (!allocated) return own.length > 0 && error.reason === 'FailedToStartServiceHealthcheck';
  return allocated.service.dualStack && (own.length + unowned.length > 0 || !scene.view.complete.tcp);
}
