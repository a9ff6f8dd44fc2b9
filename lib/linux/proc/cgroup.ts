/** With cgroup v1 a process has a path in each hierarchy. This picks one that names its pod, or else its unit. */
export function parseCgroup(text: string): string | undefined {
  const entries = [...text.matchAll(/^\d+:([^:]*):(\/.+)$/gm)].map(([, hierarchy, path]) => ({ hierarchy, path }));
  const chosen =
    entries.find(({ path }) => /pod[\da-f]{8}/.test(path!)) ??
    entries.find(({ hierarchy }) => hierarchy === 'name=systemd') ??
    entries.find(({ hierarchy }) => hierarchy === '') ??
    entries[0];
  return chosen?.path;
}
