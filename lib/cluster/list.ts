import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { KubeClient } from '@/lib/kube/client';
import type { Mirror } from './mirror';
import { queryPath, type KubeObject, type Resource } from './resources';

const PAGE_SIZE = 500;
const PAGE_TIMEOUT_MS = 60_000;
const LONGEST_TURN_MS = 15;

type Page = { metadata: { resourceVersion: string; continue?: string }; items: KubeObject[] | null };

async function forEachInTurns<T>(items: Iterable<T>, signal: AbortSignal, visit: (item: T) => void) {
  let turnEnds = 0;
  for (const item of items) {
    if (performance.now() > turnEnds) {
      await yieldToEventLoop();
      signal.throwIfAborted();
      turnEnds = performance.now() + LONGEST_TURN_MS;
    }
    visit(item);
  }
}

export const removeAll = (mirror: Mirror, keys: Set<string>, signal: AbortSignal) =>
  forEachInTurns(keys, signal, (key) => mirror.remove(key));

/** Makes the mirror equal to the cluster, and gives the version to watch from. A list that fails removes nothing. */
export async function listInto(mirror: Mirror, client: KubeClient, resource: Resource, signal: AbortSignal) {
  const { pageSize = PAGE_SIZE, pageTimeoutMs: timeoutMs = PAGE_TIMEOUT_MS } = resource;
  const fetchPage = (token?: string) =>
    client.request<Page>('GET', queryPath(resource, { limit: pageSize, continue: token }), { timeoutMs, signal });

  const unseen = mirror.keys();
  let page = await fetchPage();
  for (;;) {
    // The API server prepares the next page while this one is trimmed.
    const next = page.metadata.continue ? fetchPage(page.metadata.continue) : undefined;
    next?.catch(() => {});
    await forEachInTurns(page.items ?? [], signal, (object) => {
      unseen.delete(mirror.keyOf(object));
      mirror.put(object);
    });
    if (!next) break;
    page = await next;
  }
  await removeAll(mirror, unseen, signal);
  return page.metadata.resourceVersion;
}
