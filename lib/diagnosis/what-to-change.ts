// A remedy names what starts a process. A pid or a pod's name is gone after a restart, and differs on every node.
import type { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse, type Held, type PodUse, type ServiceUse } from '@/lib/ledger/port-use';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { podSubject } from '@/lib/model/workload';
import { describeProgram, type Program } from './program';
import { describeUser, holderName, placeOf } from './wording';

/** "DaemonSet monitoring/node-exporter". */
function describeWorkload(pod: Pod): string {
  if (pod.workload) return `${pod.workload.kind} ${podSubject(pod)}`;
  return pod.staticUid ? `static pod ${podSubject(pod)}` : `pod ${qualifiedName(pod)}`;
}

export function workloadOf({ pod }: Owner, { view }: Ledger): string | undefined {
  const known = view.pods.find(({ namespace, name }) => name === pod?.name && namespace === pod.namespace);
  return known && describeWorkload(known);
}

/** "nginx (Deployment web/front)", "nginx (unit nginx.service)", or only the name where nothing tells what starts it. */
function holderToChange(holder: Held, ledger: Ledger): string {
  const [owner] = holder.owners;
  const likely = holder.likelyPod && `probably ${describeWorkload(holder.likelyPod)}`;
  const place = (owner && workloadOf(owner, ledger)) ?? likely ?? (owner && placeOf(owner));
  return (owner ? ownerName(owner) : holderName(holder)) + (place ? ` (${place})` : '');
}

export function whatToChange(use: Held | PodUse | ServiceUse, ledger: Ledger): string {
  if (isHeld(use)) return holderToChange(use, ledger);
  return isPodUse(use) ? describeWorkload(use.pod) : describeUser(use);
}

export const programToChange = (program: Program) =>
  program.podPort ? describeWorkload(program.podPort.pod) : describeProgram(program);
