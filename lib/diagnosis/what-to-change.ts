// A remedy names what starts a process. A pid or a pod's name is gone after a restart, and differs on every node.
import type { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse, type Held, type PodUse, type ServiceUse } from '@/lib/ledger/port-use';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { Pod } from '@/lib/model/objects';
import { podSubject } from '@/lib/model/workload';
import { describeUse, nameOf, placeOf } from './wording';

/** "DaemonSet monitoring/node-exporter". */
export function describeWorkload(pod: Pod): string {
  if (pod.workload) return `${pod.workload.kind} ${podSubject(pod)}`;
  return pod.staticUid ? `static pod ${podSubject(pod)}` : `pod ${qualifiedName(pod)}`;
}

/** Of a socket: "nginx (Deployment web/front)", "nginx (unit nginx.service)", or only the name where nothing tells what starts it. */
export function whatToChange(use: Held | PodUse | ServiceUse, ledger: Ledger): string {
  if (!isHeld(use)) return isPodUse(use) ? describeWorkload(use.pod) : describeUse(use);
  const [owner] = use.owners;
  const pod = owner && ledger.podOf(owner);
  const likely = use.likelyPod && `probably ${describeWorkload(use.likelyPod)}`;
  const place = pod ? describeWorkload(pod) : (likely ?? (owner && placeOf(owner)));
  return (owner ? ownerName(owner) : nameOf(use)) + (place ? ` (${place})` : '');
}
