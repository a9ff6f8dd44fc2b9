import { partName } from '@/lib/model/part-name';
import type { Unread } from '@/lib/model/socket-table';

type Tree = Record<PropertyKey, unknown>;

/** Optional fields of a socket or a process. Dropping an invalid one cannot cause a false finding. */
const DETAILS = new Set<unknown>([
  'inode',
  'kernel',
  'v6Only',
  'fullQueue',
  'masterPid',
  'ppid',
  'exe',
  'uid',
  'startedAt',
  'cgroup',
]);

/** These cannot be dropped: without `unread` and `omitted`, a partial table would look complete. */
const REQUIRED = new Set<unknown>(['listeners', 'unread', 'omitted']);
/** Lists from which only the invalid entry is dropped. Any other field is dropped whole, since part of it would mislead. */
const INDEPENDENT_ENTRIES = new Set<unknown>(['instances', 'outbound', 'probes']);

/**
 * A copy of a SocketTable's spec without the optional parts that failed validation, which it lists as unread.
 * If a newer agent changes the shape of one part, the rest of the node's report is still used.
 */
export function withoutUnreadable(spec: unknown, issues: { path: PropertyKey[] }[]): unknown {
  if (issues.some(({ path }) => path.length === 0)) return spec;
  const copy = structuredClone(spec) as Tree;
  const badEntries = new Set<unknown>();
  const badParts = new Set<PropertyKey>();

  for (const { path } of issues) {
    const [field, index] = path as [PropertyKey, number?];
    const depth = path.findIndex((key) => DETAILS.has(key));
    if (depth >= 0) {
      delete path.slice(0, depth).reduce((tree: Tree, key) => tree[key] as Tree, copy)[path[depth]!];
    } else if (!REQUIRED.has(field)) {
      badParts.add(field);
      if (index !== undefined) badEntries.add((copy[field] as Tree)[index]);
    }
  }

  const unread = [...badParts].map((field): Unread => {
    if (INDEPENDENT_ENTRIES.has(field) && Array.isArray(copy[field]))
      copy[field] = copy[field].filter((entry) => !badEntries.has(entry));
    else delete copy[field];
    return {
      part: partName(String(field)),
      reason: 'the agent reports it in a form that this server does not understand',
    };
  });
  const reported = copy.unread ?? [];
  if (unread.length > 0 && Array.isArray(reported)) copy.unread = [...reported, ...unread];
  return copy;
}
