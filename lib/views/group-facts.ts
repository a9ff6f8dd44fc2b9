// What a page says of a group, in a notification and in a Prometheus alert alike.
import { formatCount, plural } from '@/lib/model/count';
import type { Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import type { Lead } from '@/lib/model/lead';
import { ownerName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { portKey } from '@/lib/model/port';
import { workloadName } from '@/lib/model/workload';

const NAMED_NODES = 5;
const NAMED_LEADS = 3;

export type GroupFacts = {
  group: Group;
  /** Who has the port, and who goes without it, where the finding has two sides. */
  holder?: string;
  loser?: string;
  /** Of the workload that should change, or else of the other side. */
  namespace?: string;
  common: Lead[];
};

export function sidesOf({ kind, holder, subject, component }: Finding): Pick<GroupFacts, 'holder' | 'loser'> {
  if (kind === 'shadowed-port') return { holder: subject, loser: holder };
  if (kind === 'stale-forward') return { holder: 'a stale forwarding rule', loser: holder };
  const hasLoser = ['port-conflict', 'bind-failure', 'unschedulable-host-port', 'missing-forward'].includes(kind);
  return hasLoser ? { holder, loser: component ?? subject } : {};
}

/** `name` is a program's, or ends in a workload's namespace/name. */
function namespaceOf(name: string, { ports }: Finding, view: NodeView | undefined): string | undefined {
  const keys = new Set(ports.map(portKey));
  const onPorts = view?.listeners.filter((listener) => keys.has(portKey(listener))) ?? [];
  const owner = [...onPorts.flatMap(({ owners }) => owners), ...(view?.instances ?? [])].find(
    (each) => ownerName(each) === name,
  );
  // A process may call itself "kube-system/x", so a name that a process has is never taken apart.
  if (owner) return owner.pod?.namespace;
  const pod = view?.pods.find((each) => [workloadName(each), ...each.containers.map((c) => c.name)].includes(name));
  return pod?.namespace ?? /^(?:pod |Service )?(?!(?:tcp|udp|sctp)\/)([a-z0-9-]+)\/\S+$/.exec(name)?.[1];
}

export function owningNamespace(finding: Finding, view: NodeView | undefined): string | undefined {
  const { move, holder, subject } = finding;
  const names = move === 'holder' ? [holder, subject] : [subject, holder];
  return names.map((name) => name && namespaceOf(name, finding, view)).find(Boolean);
}

/**
 * Any process can choose its name, and what it says may end up in a chat, also by way of Alertmanager or PagerDuty.
 * Look-alike characters keep `<!channel>` and `@here` from calling anyone, and leave `getty@tty1.service` alone.
 */
export const chatSafe = (text: string) =>
  text
    .replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, ' ')
    .replace(/<(?=[!@#])/g, '‹')
    .replace(/(?<![\p{L}\p{N}])@/gu, '＠');

export const headlineOf = ({ title, nodeCount }: Group, cluster: string) =>
  chatSafe(`${title} ${nodeCount ? `on ${plural(nodeCount, 'node')} ` : ''}in ${cluster}`);

/** By label, in the order in which they are read. */
export function detailsOf({ group, holder, loser, namespace, common }: GroupFacts): [label: string, text: string][] {
  const { example, firstNodes, nodeCount } = group;
  const more = nodeCount > NAMED_NODES ? ` and ${formatCount(nodeCount - NAMED_NODES)} more` : '';
  const details = {
    Port: example.ports.slice(0, 8).map(portKey).join(', '),
    Holder: holder,
    Loser: loser,
    Nodes: firstNodes.slice(0, NAMED_NODES).join(', ') + more,
    Namespace: namespace,
    Since: group.since?.replace(/T(.{8}).*/, ' $1 UTC'),
    Finding: example.node && nodeCount > 1 ? `On ${example.node}: ${example.summary}` : example.summary,
    'In common': common
      .slice(0, NAMED_LEADS)
      .map(({ text }) => `${text}.`)
      .join(' '),
    Remedy: example.remedy,
    Confirm: example.command,
  };
  return Object.entries(details).flatMap(([label, text]) => (text ? [[label, chatSafe(text)]] : []));
}

export const asLines = (details: [string, string][]) => details.map(([label, text]) => `${label}: ${text}`).join('\n');
