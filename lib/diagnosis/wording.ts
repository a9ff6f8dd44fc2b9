import { isConnection, isHeld, isPodUse, type Held, type PodUse, type ServiceUse } from '@/lib/ledger/port-use';
import { uniqueBy } from '@/lib/model/group-by';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { comparePorts, portKey, type Port } from '@/lib/model/port';
import { workloadName } from '@/lib/model/workload';

/** "a, b and c", with the rest counted once there are more than `limit`. */
export function listOf(items: Iterable<string | number>, limit = 6): string {
  const all = [...new Set(items)].map(String);
  const shown = all.length > limit ? [...all.slice(0, limit), `${all.length - limit} more`] : all;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

export const distinctPorts = (ports: Port[]): Port[] =>
  uniqueBy(ports, portKey)
    .map(({ protocol, port }) => ({ protocol, port }))
    .sort(comparePorts);

/** "port 53" or "ports 10249 and 10256". */
export function portsPhrase(ports: Port[]): string {
  const numbers = new Set(distinctPorts(ports).map(({ port }) => port));
  return `${numbers.size > 1 ? 'ports' : 'port'} ${listOf(numbers, 4)}`;
}

export const shortId = (containerId: string) => containerId.slice(0, 13);

export function placeOf({ pod, unit, containerId }: Owner): string | undefined {
  if (pod) return `pod ${qualifiedName(pod)}`;
  if (containerId) return `container ${shortId(containerId)}`;
  return unit && `unit ${unit}`;
}

/** "nginx (pid 12, unit nginx.service)", with the name that ps shows where it is another: "microk8s (kubelite, pid 7)". */
export function describeOwner(owner: Owner, likelyPod?: Pod): string {
  const name = ownerName(owner);
  const process = !name.startsWith(owner.name) && owner.name;
  return `${name} (${[process, `pid ${owner.pid}`, placeOf(owner), likelyPod && `probably pod ${qualifiedName(likelyPod)}`].filter(Boolean).join(', ')})`;
}

function describeHolder(holder: Held): string {
  const { owners, likelyPod, state, remote } = holder;
  const owner = owners[0] && describeOwner(owners[0], likelyPod);
  if (holder.via === 'bound') return `a socket of ${owner ?? 'an unknown process'} that is bound without listening`;
  if (isConnection(holder))
    return `an outbound connection ${owner ? `from ${owner}` : `in state ${state}`}${remote ? ` to ${remote}` : ''}`;
  return owner ?? nameOf(holder) + (likelyPod ? ` (probably pod ${qualifiedName(likelyPod)})` : '');
}

export const VIA_WORDS: Record<(PodUse | ServiceUse)['via'], string> = {
  'host-port': 'hostPort',
  'container-port': 'host-network port',
  probe: 'host-network probe port',
  'node-port': 'NodePort',
  'health-check': 'health-check node port',
  'external-ip': 'external IP',
};

export function describeUse(use: Held | PodUse | ServiceUse): string {
  if (isHeld(use)) return describeHolder(use);
  return isPodUse(use) ? `pod ${qualifiedName(use.pod)}` : `Service ${qualifiedName(use.service)}`;
}

/** Who has a use, without anything that differs by node, for a title. */
export function nameOf(use: Held | PodUse | ServiceUse): string {
  if (!isHeld(use)) return isPodUse(use) ? workloadName(use.pod) : describeUse(use);
  if (isConnection(use)) return 'an outbound connection';
  const { owners, socket } = use;
  if (owners[0]) return ownerName(owners[0]);
  if (socket.device) return `device ${socket.device}`;
  return socket.kernel ? 'the kernel' : 'an unknown process';
}

/** Program names keep their case, so only a leading article is raised. */
export const sentence = (text: string) =>
  text.replace(/^(an?|the|pods?|ports?|device) /, (word) => word[0]!.toUpperCase() + word.slice(1));

export const paragraph = (...sentences: (string | false | undefined)[]) =>
  sentences
    .filter((text): text is string => Boolean(text))
    .map(sentence)
    .join(' ');
