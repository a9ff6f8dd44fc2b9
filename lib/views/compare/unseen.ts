import type { NodeRow } from '@/lib/model/matrix';
import type { AlikeNodes } from '@/lib/views/alike-nodes';
import type { BoundPort } from '@/lib/views/bound-ports';
import type { ReadSide } from './read-sides';

export type SideName = 'before' | 'after';

export const NOT_IN_CAPTURE = 'They are not on the after side, and no new node took their place.';
export const NO_POOL_BEFORE = 'They are new, and no node of their pool was seen before.';

export function whyUnseen({ heardAt }: NodeRow, side: SideName): string {
  const why = heardAt ? 'their last report was not current' : 'their sockets were not read';
  return `On the ${side} side, ${why}.`;
}

/** Two listings of TCP alone are compared as that, and a note says so. */
export function whyPartial(before: AlikeNodes, after: AlikeNodes): string | undefined {
  const isPartial = ({ unlisted }: AlikeNodes, other: AlikeNodes) =>
    unlisted.includes('tcp') || (unlisted.includes('udp') && !other.unlisted.includes('udp'));
  const side = isPartial(after, before) ? 'after' : isPartial(before, after) && 'before';
  return side ? `On the ${side} side, not all of their sockets are listed.` : undefined;
}

const SOURCES = { pods: 'hostPorts', rules: 'NAT rules', services: 'NodePorts' };

/** What one side or both do not show, and so was not compared. */
export function notesOn(beforeSide: ReadSide, afterSide: ReadSide): string[] {
  if (beforeSide.seen.size === 0 || afterSide.seen.size === 0) return [];
  const [before, after] = [beforeSide.groups, afterSide.groups];
  const sides = [
    ['before', beforeSide, afterSide],
    ['after', afterSide, beforeSide],
  ] as const;
  const has = (groups: AlikeNodes[], test: (open: BoundPort) => unknown) =>
    groups.some(({ ports }) => [...ports.values()].some((open) => open.some(test)));
  const notes: string[] = [];
  if ([...before, ...after].every(({ unlisted }) => unlisted.includes('udp')))
    notes.push('Neither side lists every UDP socket, so a UDP port that opened or closed does not show.');
  for (const [name, { groups: side, nodePorts }, { groups: other, nodePorts: otherNodePorts }] of sides) {
    const lacks = (what: string) => notes.push(`The ${name} side does not show ${what}, so they were not compared.`);
    if (side.every(({ unlisted }) => unlisted.includes('sctp')) && has(other, ({ protocol }) => protocol === 'sctp'))
      lacks('SCTP sockets');
    for (const source of ['pods', 'rules'] as const) {
      const isRead = side.some(({ sources }) => sources.includes(source));
      if (!isRead && has(other, ({ binding }) => binding.knownFrom?.[0] === source)) lacks(SOURCES[source]);
    }
    if (nodePorts.sources.length === 0 && otherNodePorts.ports.size > 0) lacks(SOURCES.services);
    if (!has(side, ({ binding }) => binding.owner) && has(side, () => true)) lacks("the ports' owners");
  }
  return notes;
}
