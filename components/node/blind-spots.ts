import { plural } from '@/lib/model/count';
import type { NodeView } from '@/lib/model/node-view';

const LISTS = { tcp: 'TCP sockets', udp: 'UDP sockets', processes: 'processes' } as const;
const CUTS = { listeners: 'socket', owners: 'owner', instances: 'running instance' } as const;

const either = new Intl.ListFormat('en', { type: 'disjunction' });

/** What could not be read of a node that is otherwise in sight, a sentence each. */
export function blindSpotsOf({
  sight,
  unread = [],
  omitted = {},
  complete,
}: Pick<NodeView, 'sight' | 'unread' | 'omitted' | 'complete'>) {
  const spots = unread.map(({ part, reason }) => `Could not read ${part}: ${reason}`);
  for (const [list, noun] of Object.entries(CUTS)) {
    const count = omitted[list as keyof typeof CUTS];
    if (count) spots.push(`The report’s size cap cut ${plural(count, noun)}. Known components’ ports are cut last.`);
  }
  const lacking = Object.entries(LISTS).flatMap(([list, name]) => (complete[list as keyof typeof LISTS] ? [] : name));
  if (sight === 'capture' && lacking.length > 0) {
    spots.push(`The paste has no whole list of ${either.format(lacking)}, so one that is not shown may still exist.`);
  }
  return spots;
}
