import type { Squatter, StoredFault } from '@/lib/history/database/stored-faults';
import type { Finding } from '@/lib/model/finding';
import { ownerName } from '@/lib/model/names';
import type { Listener, NodeView } from '@/lib/model/node-view';
import { samePort } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { podSubject } from '@/lib/model/workload';

/** A holder with the better right to the port is no squatter: there, the conflict ends when the other side goes. */
export function squatterOf({ kind, move, ports, holder, subject, evidence }: Finding): Squatter | undefined {
  if (kind !== 'port-conflict' || move === 'claimant') return undefined;
  const pids = evidence.flatMap(({ type, pid }) => (type === 'socket' && pid) || []);
  return { ports, name: holder, pids, victim: subject };
}

/** A conflict's finding ends when its victim exits, but the victim cannot come back while the port is taken. */
export function isStillHeld({ ports, name, pids, victim }: Squatter, view: NodeView): boolean {
  const isSquatter = ({ owners, device }: Listener) =>
    name === `device ${device}` || owners.some((owner) => pids.includes(owner.pid) || ownerName(owner) === name);
  const sockets = [...view.listeners, ...(view.bound ?? [])];
  if (!sockets.some((socket) => ports.some((port) => samePort(port, socket)) && isSquatter(socket))) return false;
  const processes = [...view.instances, ...sockets.flatMap(({ owners }) => owners)];
  return (
    !processes.some((owner) => ownerName(owner) === victim) &&
    !view.pods.some((pod) => podSubject(pod) === victim && pod.containers.every(({ running }) => running))
  );
}

/** Whether a node that no longer has a fault's finding shows that the fault itself is over. */
export function isOver({ kind, squatter }: StoredFault, view: NodeView): boolean {
  // On a node that is being removed, these two are no longer reported.
  if (view.node?.leaving && (kind === 'missing-component' || kind === 'agent-silent')) return false;
  return isSeen(view) && !(squatter && isStillHeld(squatter, view));
}
