import { plural } from '@/lib/model/count';
import { detailsOf, headlineOf, type GroupFacts } from '@/lib/views/group-facts';

/** One message about one group. It is stored until every receiver has it, so a new field must be optional. */
export type Notification = GroupFacts & {
  /** The same in every attempt to deliver it. */
  id: string;
  event: 'opened' | 'grew' | 'ended';
  at: string;
  cluster: string;
  /** Tells the group from all others, also from those of another cluster of the same name. */
  key: string;
  /** The group's page. Only a path, where the server does not know its own address. */
  url: string;
  /** The nodes that get an Event. */
  nodes: string[];
  reason?: keyof typeof ENDINGS;
  /** How many more groups opened with this one, and got no message of their own. */
  alsoOpened?: number;
  test?: true;
};

const ENDINGS = {
  cleared: 'The fault has cleared.',
  silenced: 'It was silenced in Portlight, and is not fixed.',
  unseen: 'Its last nodes are down, removed or no longer seen, so it is not known to be fixed.',
};

export const linkOf = ({ url }: Notification) => (url.startsWith('/') ? undefined : url);

export function titleOf({ event, group, cluster, reason }: Notification): string {
  const prefix = { opened: '', grew: 'Spreading: ', ended: reason === 'silenced' ? 'Silenced: ' : 'Ended: ' }[event];
  return prefix + headlineOf(group, cluster);
}

export function bodyOf(notification: Notification): [label: string, text: string][] {
  const { reason, alsoOpened } = notification;
  const details = detailsOf(notification);
  if (reason) return [['Outcome', ENDINGS[reason]], ...details.filter(([label]) => /^(Port|Nodes|Since)$/.test(label))];
  if (!alsoOpened) return details;
  return [...details, ['Also opened', `${plural(alsoOpened, 'more group')}, which the dashboard lists.`]];
}

/** Receivers refuse a text that is too long, and would then say nothing at all. */
export const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
