import { portKey } from '@/lib/model/port';
import { podClaimant, type Claimant } from './claimant';
import type { Claim } from './claims';
import { podEvidence } from './evidence';
import { isDown, isReady, mayBeInPod } from './pod-identity';
import { defaultReach } from './reach';
import { defaultPort, RIGHT, rightTo, standsInFor } from './rights';
import type { DeclaredPort, Holder, Scene } from './scene';

/** A host-network pod needs the ports that it declares or is probed on. */
export function podClaims(scene: Scene): Claim[] {
  const claims: Claim[] = [];
  for (const pod of scene.view.pods) {
    if (!pod.hostNetwork || pod.terminating) continue;
    for (const port of pod.ports) {
      const need = { ...port, pod };
      const mayBeOwn = ({ owners }: Holder) =>
        !owners.length || owners.some((owner) => mayBeInPod(owner, need, scene.catalog));
      if (scene.listenersOn(need).some(mayBeOwn)) continue;
      const claimant = podClaimant(need, scene);
      const reach = port.hostIP ?? defaultReach(defaultPort(claimant.component, port));
      const rivals = scene.holdersOf(port, reach).filter((holder) => !mayBeOwn(holder));
      if (!rivals.length || doesWithout(need, claimant, rivals, scene)) continue;
      const remark = `uses the host's network and ${port.via === 'probe' ? 'is probed on' : 'declares'} ${portKey(port)}`;
      claims.push({
        protocol: port.protocol,
        port: port.port,
        source: 'pod',
        claimant,
        rivals,
        evidence: [podEvidence(pod, remark)],
      });
    }
  }
  return claims;
}

/** A declared port binds nothing by itself, so a pod that works may simply not use it. */
function doesWithout(need: DeclaredPort, { component, key }: Claimant, rivals: Holder[], scene: Scene): boolean {
  if (isDown(need)) return false;
  const holders = rivals.flatMap(({ owners }) => owners.map((owner) => scene.componentOf(owner)));
  if (holders.some((holder) => standsInFor(holder, key))) return true;
  if (!isReady(need)) return false;
  if (need.via === 'probe' && holders.some((holder) => rightTo(need, holder, scene.catalog) === RIGHT.full))
    return true;
  if (component && defaultPort(component, need)) return scene.listensElsewhere(component, need);
  return scene.undeclaredListeners(need.pod).some(({ protocol }) => protocol === need.protocol);
}
