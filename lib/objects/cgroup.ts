export type CgroupFacts = { podUid?: string; containerId?: string; unit?: string };

/** `pod<uid>` under the cgroupfs driver; `kubepods-<class>-pod<uid with underscores>.slice` under systemd's. */
const POD = /^(?:pod([0-9a-f][0-9a-f-]{7,})|.*kubepods.*-pod(\w+)\.slice)$/;
const RUNTIME_SCOPE = /^(?:cri-containerd|crio|docker|libpod)-([0-9a-f]+)(?:\.scope)?$/;
const CONTAINER_ID = /^[0-9a-f]{64}$/;
const UNIT = /.\.(?:service|scope|socket)$/;

/**
 * Reads a path of cgroup v1 or v2. Only names are relied on, never depth: seen from inside a cgroup namespace a path
 * begins with `/../`, and in a nested cluster it begins with the outer container.
 */
export function parseCgroup(path: string): CgroupFacts {
  // containerd writes `<slice>:cri-containerd:<id>` when its cgroup driver differs from the kubelet's.
  const segments = path.replace(':cri-containerd:', '/').split('/');
  const podAt = segments.findLastIndex((segment) => POD.test(segment));
  if (podAt >= 0) {
    const [, plain, escaped] = POD.exec(segments[podAt]!)!;
    const child = segments[podAt + 1] ?? '';
    const containerId = RUNTIME_SCOPE.exec(child)?.[1] ?? (/^[0-9a-f]+$/.test(child) ? child : undefined);
    return { podUid: plain ?? escaped!.replaceAll('_', '-'), containerId };
  }
  for (const segment of segments.reverse()) {
    const containerId = RUNTIME_SCOPE.exec(segment)?.[1] ?? CONTAINER_ID.exec(segment)?.[0];
    if (containerId) return { containerId };
    if (UNIT.test(segment)) return { unit: segment };
  }
  return {};
}
