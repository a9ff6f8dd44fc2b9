import type { Ledger } from '@/lib/ledger/ledger';
import { isDown, isInPod, mayBeInPod, resembles } from '@/lib/ledger/pod-identity';
import {
  isConnection,
  isHeld,
  isPodUse,
  isRuleUse,
  isServiceUse,
  type ActualUse,
  type Held,
} from '@/lib/ledger/port-use';
import { addTo } from '@/lib/model/group-by';
import type { Pod } from '@/lib/model/objects';
import { once } from '@/lib/model/once';
import { samePort } from '@/lib/model/port';
import type { Manifest, ManifestPort } from '@/lib/model/preflight';
import type { Predicted } from './collision';
import { isPodOf, isServiceOf } from './installed';
import type { PlannedUse } from './planned';

const declares = (pod: Pod, held: Held) => pod.ports.some((port) => samePort(port, held));

/** `claims` are those of the pod's manifests, which know its programs and the ports that they bind undeclared. */
function isHeldBy(held: Held, pod: Pod, claims: ManifestPort[], { catalog }: Ledger): boolean {
  const port = { protocol: held.protocol, port: held.port, pod };
  const binds = claims.filter((claim) => claim.via === 'bind' && samePort(claim, held));
  // A tunnel's socket is the kernel's. It counts as the pod's if the catalog or an annotation gives the pod that port,
  // unless the device has another network plugin's name, as flannel.1 does.
  if (held.socket.kernel) {
    const device = held.socket.device ?? '';
    const maker = catalog.entriesOn(held).find(({ name, images }) => images && device.includes(name.split('-')[0]!));
    return binds.some(({ kernel, component }) => !component || (kernel && component === (maker?.name ?? component)));
  }
  if (held.owners.length === 0) return (declares(pod, held) || binds.length > 0) && !isDown(port);
  return held.owners.some((owner) => {
    if (owner.pod) return isInPod(owner, pod);
    const isItsProgram = claims.some(({ component }) => component && component === owner.component);
    const isLikely = declares(pod, held) || isItsProgram || resembles(owner.name, pod.name);
    return pod.hostNetwork && isLikely && mayBeInPod(owner, port, catalog);
  });
}

/** What the planned uses collide with among a node's own sockets and pods, once all the manifests are applied. */
export function againstNode(planned: Map<number, PlannedUse[]>, ledger: Ledger, manifests: Manifest[]) {
  const manifestsOf = once((pod: Pod) => manifests.filter((manifest) => isPodOf(manifest, pod)));
  const claimsOf = once((pod: Pod) => manifestsOf(pod).flatMap(({ claims }) => claims));

  // A pod that a manifest replaces gives up the ports that it declares, since the new version declares its own. Its other
  // sockets are taken to stay, so they are free only for that manifest.
  const freeFor = once((use: ActualUse): Manifest[] | 'all' => {
    if (isPodUse(use)) return use.pod.terminating || manifestsOf(use.pod).length ? 'all' : [];
    if (ledger.view.sight === 'stale') return 'all';
    if (isRuleUse(use)) return [];
    if (!isHeld(use) || (isConnection(use) && !use.owners.length)) return 'all';
    const behind = use.placeholderOf;
    if (behind && isPodUse(behind) && freeFor(behind) === 'all') return 'all';
    if (behind && isServiceUse(behind) && manifests.some((each) => isServiceOf(each, behind.service))) return 'all';
    const pods = ledger.view.pods.filter((pod) => manifestsOf(pod).length && isHeldBy(use, pod, claimsOf(pod), ledger));
    return pods.some((pod) => declares(pod, use)) ? 'all' : pods.flatMap(manifestsOf);
  });

  const found = new Map<Manifest, Predicted[]>();
  for (const port of ledger.ranges.length ? planned.keys() : new Set(ledger.uses.map((use) => use.port))) {
    // A hundred workloads that use a port alike need only one answer.
    const answers = new Map<unknown, ReturnType<Ledger['collisions']>>();
    for (const use of planned.get(port) ?? []) {
      const key = isPodUse(use) ? use.protocol + use.via + (use.hostIP ?? '') + use.address : use;
      if (!answers.has(key)) answers.set(key, ledger.collisions(use));
      for (const { other, outcome } of answers.get(key)!) {
        if (other.how === 'wanted') continue;
        const free = freeFor(other);
        if (free !== 'all' && !free.includes(use.manifest)) addTo(found, use.manifest, { use, other, outcome });
      }
    }
  }
  return found;
}
