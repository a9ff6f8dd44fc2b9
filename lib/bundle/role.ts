/** What a file's path says about its content. */
export type Role = {
  /**
   * - `output`: anything that could be pasted. `objects`: the same, and probably a list of Kubernetes objects.
   * - `log`: only its bind errors count. `pod-log`: and only as that pod's.
   * - `hostname`: the name of the machine. `command`: how the file beside it was made.
   * - `old`, `other-network`, `other`: it is not read.
   */
  kind: 'output' | 'objects' | 'log' | 'pod-log' | 'hostname' | 'command' | 'old' | 'other-network' | 'other';
  /** The command that printed it. */
  command?: string;
  /** The folder that holds all of one machine's files, where a tool collected them on that machine. */
  machine?: string;
  pod?: { namespace?: string; name: string };
  /** The log is that of a container's earlier run. */
  previous?: boolean;
  /** It is read only if its machine has no file that says the same better, as ss does for netstat. */
  unless?: 'ss';
};

export const SKIPPED = {
  other: 'of no interest',
  empty: 'empty',
  link: 'links',
  old: 'old or rotated',
  'other-network': "from a pod's own network",
  unreadable: 'unreadable',
};

/** A pattern for a file's whole name, and the role that its named groups give. */
export type PathRule = [RegExp, (groups: Record<string, string>) => Role];

export function roleBy(rules: PathRule[], name: string): Role | undefined {
  for (const [pattern, role] of rules) {
    const found = pattern.exec(name);
    if (found) return role(found.groups ?? {});
  }
}
