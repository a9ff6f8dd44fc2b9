// The names by which a rule may call the user of a port.
import { isRuntimeUnit } from '@/lib/catalog/behaviour/host-programs';
import { KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import { defaultPort, embeds } from '@/lib/catalog/default-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import { componentOfPod } from '@/lib/ledger/pod-identity';
import { isHeld, isPodUse, type Held, type PodUse, type RuleUse, type ServiceUse } from '@/lib/ledger/port-use';
import type { ForwardingRule } from '@/lib/model/forwarding';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { DEFAULT_EPHEMERAL_RANGE, DEFAULT_NODE_PORT_RANGE, inRange } from '@/lib/model/port';
import { isPasted } from '@/lib/model/sight';
import { workloadKey } from '@/lib/model/workload';

/** Undefined where the facts cannot tell, as pasted `ss` output cannot tell a process's pod. */
export type IsOwner = (name: string) => boolean | undefined;

const KERNEL = 'kernel';
const UNIT = /\.(service|scope|socket)$/;
const KERNEL_NAME_LENGTH = 15;
const LSOF_NAME_LENGTH = 9;

const fileOf = ({ exe }: Owner) => exe?.replace(/^.*\/| \(deleted\)$/g, '');

/** Each Job of a CronJob has another number. */
const workloadOf = (pod: Pod) =>
  pod.workload?.kind === 'Job' ? workloadKey(pod).replace(/-\d{8,}$/, '') : workloadKey(pod);

function mayBeCutFrom(name: string, owner: Owner, { catalog, view }: Ledger): boolean {
  const known = catalog.entryNamed(owner.component);
  if (known) return known.processes.includes(name);
  return owner.name.length >= (isPasted(view) ? LSOF_NAME_LENGTH : KERNEL_NAME_LENGTH);
}

function isProcess(name: string, owner: Owner, ledger: Ledger): boolean | undefined {
  if (name === owner.component || name === owner.name || name === owner.unit) return true;
  if ((owner.exe?.includes(name) && name === fileOf(owner)) || embeds(ledger.componentOf(owner), name)) return true;
  // netstat shows the start of a rewritten command line: "nginx: master".
  if (owner.name[name.length] === ':' && owner.name.startsWith(name)) return true;
  if (name.startsWith(owner.name) && mayBeCutFrom(name, owner, ledger)) return true;
  if (UNIT.test(name)) return owner.cgroup ? false : undefined;
  if (!name.includes('/')) return false;
  const pod = ledger.podOf(owner);
  if (pod) return name === workloadOf(pod);
  const mayBeInPod = !owner.cgroup || owner.podUid || owner.containerId || isRuntimeUnit(owner.unit ?? '');
  return mayBeInPod ? undefined : false;
}

/** The kernel holds a tunnel's socket for whichever program made the device, and does not say which. */
function isKernelOwner(name: string, held: Held, { catalog }: Ledger): boolean | undefined {
  if (name === KERNEL || name === held.socket.device) return true;
  const makers = catalog.entriesOn(held).filter((entry) => defaultPort(entry, held)?.kernel);
  if (makers.some((maker) => maker.name === name || maker.processes.includes(name))) return true;
  // In the ephemeral range, another owner's rule for its random ports would hide the tunnel.
  return makers.length && (held.port < DEFAULT_EPHEMERAL_RANGE.from || name.includes('/')) ? undefined : false;
}

export function isHolder(name: string, held: Held, ledger: Ledger): boolean | undefined {
  const { socket, owners, likelyPod } = held;
  if (socket.kernel) return isKernelOwner(name, held, ledger);
  if (likelyPod && name === workloadOf(likelyPod)) return true;
  const answers = owners.map((owner) => isProcess(name, owner, ledger));
  if (answers.includes(true)) return true;
  // Until its first connection, only systemd has the socket of a service that it activates.
  const isUnknown = owners.every((owner) => owner.pid === 1 && owner.name === 'systemd');
  // Where Services are not known, a proxy's socket on a node port may be any Service's.
  const mayBeService =
    name.includes('/') &&
    inRange(held.port, DEFAULT_NODE_PORT_RANGE) &&
    owners.some((owner) => ledger.isServiceProxy(owner));
  return isUnknown || mayBeService || answers.includes(undefined) ? undefined : false;
}

export const isPodOwner = (name: string, use: PodUse, ledger: Ledger) =>
  name === workloadOf(use.pod) || name === componentOfPod(use, ledger.catalog)?.name;

/** kube-proxy stands for whatever serves Services. */
export const isServiceOwner = (name: string, { service }: ServiceUse) =>
  name === KUBE_PROXY || name === qualifiedName(service);

/** Undefined for a hostPort's rule whose pod is not known. */
export function namesOfRule({ madeBy }: ForwardingRule): string[] | undefined {
  if (madeBy === 'portmap' || madeBy === 'runtime') return undefined;
  if (madeBy === 'docker') return ['docker-proxy', 'docker', 'dockerd'];
  return madeBy === 'firewalld' ? ['firewalld', 'nat'] : ['nat'];
}

/** The best name for a rule to use: the same on every node and after a restart. Undefined where the owner is not known. */
export function ownerOfUse(use: Held | PodUse | RuleUse | ServiceUse, ledger?: Ledger): string | undefined {
  if (isPodUse(use)) return workloadOf(use.pod);
  if (use.via === 'rule') return namesOfRule(use.rule)?.[0];
  if (!isHeld(use)) return qualifiedName(use.service);
  const [owner] = use.owners;
  if (!owner) return use.socket.kernel ? KERNEL : undefined;
  if (owner.component) return owner.component;
  const pod = ledger?.podOf(owner);
  if (pod) return workloadOf(pod);
  const file = fileOf(owner);
  if (owner.name.length === KERNEL_NAME_LENGTH && file?.startsWith(owner.name)) return file;
  return ownerName(owner).replace(/(?<=.):.*/s, '') || undefined;
}
