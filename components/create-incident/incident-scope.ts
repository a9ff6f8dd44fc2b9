import type { Filters } from '@/components/fleet/filters';
import { isFault, type Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import { groupBy } from '@/lib/model/group-by';

/** One node, one group, or that group on that node. With neither, every fault. `filter` is the Fleet screen's. */
export type Scope = { node?: string; group?: string; filter?: Partial<Filters> };
export type Choice = Pick<Group, 'id' | 'example' | 'nodeCount'>;
/** The cluster's groups, or one node's findings. */
export type Listing = { groups: Choice[] } | { findings: Finding[] };

export function choicesWithin(listing: Listing, { node, group }: Scope): Choice[] {
  const all =
    'groups' in listing
      ? listing.groups
      : [...groupBy(listing.findings, (found) => found.group)].map(([id, [example]]) => ({
          id,
          example,
          nodeCount: 1,
        }));
  return all.filter(({ id, example }) => (group ? id === group : node || isFault(example)));
}

/** What to ask the server for. With nothing unticked, a fault that opens meanwhile is frozen too. */
export function chosenScope({ node, group, filter }: Scope, offered: Choice[], unticked: string[]) {
  const kept = offered.map(({ id }) => id).filter((id) => !unticked.includes(id));
  const groups = kept.length < offered.length ? kept : group ? [group] : undefined;
  const set = Object.entries(filter ?? {}).filter(([, value]) => value.trim());
  return { nodes: node ? [node] : undefined, groups, filter: set.length ? Object.fromEntries(set) : undefined };
}
