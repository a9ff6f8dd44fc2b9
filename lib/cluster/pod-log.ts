import type { KubeClient } from '@/lib/kube/client';
import { hasStatus } from '@/lib/kube/kube-error';
import type { BindError } from '@/lib/model/bind-error';
import type { Pod } from '@/lib/model/objects';
import { mergeBindErrors, parseBindError } from '@/lib/objects/bind-error';
import { time } from '@/lib/objects/raw';
import { readLines } from './timed-stream';

const TAIL_LINES = 200;
const TAIL_BYTES = 256 * 1024;
const MOST_CONTAINERS = 4;
const MOST_ERRORS = 20;
const TIMEOUT_MS = 10_000;

function tailPaths({ namespace, name, containers }: Pod): string[] {
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/log`;
  const limits = `tailLines=${TAIL_LINES}&limitBytes=${TAIL_BYTES}&timestamps=true`;
  return containers
    .toSorted((a, b) => Number(a.ready) - Number(b.ready))
    .slice(0, MOST_CONTAINERS)
    .flatMap((container) => {
      const current = `${path}?container=${encodeURIComponent(container.name)}&${limits}`;
      // A container in a crash loop may not have got as far as its bind yet.
      return container.restarts > 0 && !container.ready ? [`${current}&previous=true`, current] : [current];
    });
}

/** The bind errors at the end of a pod's logs. Nothing else of them is kept. */
export async function readBindErrors(client: KubeClient, pod: Pod, signal: AbortSignal): Promise<BindError[]> {
  // By line, because between restarts the current log and the previous one are the same.
  const errors = new Map<string, BindError>();
  const onLine = (line: string) => {
    const [stamp = ''] = line.split(' ', 1);
    const lastAt = time(stamp);
    const parsed = parseBindError(lastAt ? line.slice(stamp.length + 1) : line);
    if (!parsed) return;
    const from = { namespace: pod.namespace, name: pod.name };
    // A pid in a container's log belongs to the container's own namespace.
    errors.set(line, { ...parsed, source: 'log', count: 1, pod: from, pid: undefined, lastAt });
  };
  for (const path of tailPaths(pod)) {
    await readLines(client, path, { signal, lastsMs: 0, slackMs: TIMEOUT_MS, accept: '*/*' }, onLine).catch((error) => {
      // The container has not started yet, or the pod is gone.
      if (!hasStatus(error, 400) && !hasStatus(error, 404)) throw error;
    });
  }
  // Copied, since a substring would keep the whole log in memory.
  return structuredClone(mergeBindErrors([...errors.values()]).slice(-MOST_ERRORS));
}
