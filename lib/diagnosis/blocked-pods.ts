import { defaultPort, RIGHT, standsInFor } from '@/lib/catalog/default-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import { isDown, isReady, mayBeInPod } from '@/lib/ledger/pod-identity';
import { isPodUse, type Held, type PodUse } from '@/lib/ledger/port-use';
import { portKey } from '@/lib/model/port';
import type { Blocked } from './blocked';
import { podEvidence } from './evidence';
import { podProgram, type Program } from './program';

/** A host-network pod needs the ports that it declares or is probed on. */
export const blockedPods = (ledger: Ledger): Blocked[] =>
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
