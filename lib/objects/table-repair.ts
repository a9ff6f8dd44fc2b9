import type { Unread } from '@/lib/model/socket-table';

type Tree = Record<PropertyKey, unknown>;

/** Fields of a socket or a process without which nothing false follows. */
const DETAILS = new Set<unknown>(['inode', 'kernel', 'ppid', 'exe', 'uid', 'startedAt', 'cgroup']);

/**
 * Optional parts, with their names in `unread`. `entries` can do without one entry; of the others a remnant would
 * mislead. `unread` and `omitted` are not here: without them a partial table would pass for a whole one.
 */
const OPTIONAL_PARTS = new Map<unknown, { part: string; entries?: true }>([
  ['instances', { part: 'processes', entries: true }],
  ['outbound', { part: 'outbound', entries: true }],
  ['probes', { part: 'probes', entries: true }],
  ['ephemeralRange', { part: 'ephemeral-range' }],
  ['reservedPorts', { part: 'reserved-ports' }],
  ['addresses', { part: 'addresses' }],
  ['localhost', { part: 'localhost' }],
  ['agentVersion', { part: 'agent-version' }],
]);

/**
 * A copy of a SocketTable's spec less the optional parts that failed validation, which it lists as unread.
 * A newer agent's change to one of them then costs that part and not the node.
 */
export function withoutUnreadable(spec: unknown, issues: { path: PropertyKey[] }[]): unknown {
  if (issues.some(({ path }) => path.length === 0)) return spec;
  const copy = structuredClone(spec) as Tree;
  const badEntries = new Set<unknown>();
  const badParts = new Set<PropertyKey>();

  for (const { path } of issues) {
    const [field, index] = path as [PropertyKey, number?];
    if (DETAILS.has(path.at(-1))) {
      delete path.slice(0, -1).reduce((tree: Tree, key) => tree[key] as Tree, copy)[path.at(-1)!];
    } else if (OPTIONAL_PARTS.has(field)) {
      badParts.add(field);
      if (index !== undefined) badEntries.add((copy[field] as Tree)[index]);
    }
  }

  const unread = [...badParts].map((field): Unread => {
    const { part, entries } = OPTIONAL_PARTS.get(field)!;
    if (entries && Array.isArray(copy[field])) copy[field] = copy[field].filter((entry) => !badEntries.has(entry));
    else delete copy[field];
    return { part, reason: 'the agent reports it in a form that this server does not understand' };
  });
  const reported = copy.unread ?? [];
  if (unread.length > 0 && Array.isArray(reported)) copy.unread = [...reported, ...unread];
  return copy;
}
