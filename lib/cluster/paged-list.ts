import type { KubeClient } from '@/lib/kube/client';
import { forEachYielding } from '@/lib/model/yielding';
import type { ChangeDetector } from './change-detector';
import { queryPath, type KubeObject, type Resource } from './resources';

const PAGE_SIZE = 500;
const PAGE_TIMEOUT_MS = 60_000;

type Page = { metadata: { resourceVersion: string; continue?: string }; items: KubeObject[] | null };

export const removeAll = (detector: ChangeDetector, keys: Set<string>, signal: AbortSignal) =>
  forEachYielding(keys, (key) => detector.remove(key), signal);

/**
 * One list of a resource, which reports how the cluster differs from what was last seen. It reports removals only after the last page.
 * A large cluster has a hundred pages of pods, so a list that fails can go on from its last page: starting again, it
 * might never get past an API server that refuses or drops a few requests in a hundred.
 */
export class PagedList {
  private readonly unseen: Set<string>;
  private token?: string;

  constructor(
    private readonly detector: ChangeDetector,
    private readonly client: KubeClient,
    private readonly resource: Resource,
  ) {
    this.unseen = detector.keys();
  }

  get isResumable() {
    return this.token !== undefined;
  }

  /** Gives the version to watch from. */
  async finish(signal: AbortSignal): Promise<string> {
    const { detector, client, resource, unseen } = this;
    const { pageSize = PAGE_SIZE, pageTimeoutMs: timeoutMs = PAGE_TIMEOUT_MS } = resource;
    const fetchPage = (token?: string) =>
      client.request<Page>('GET', queryPath(resource, { limit: pageSize, continue: token }), { timeoutMs, signal });
    const put = (object: KubeObject) => {
      unseen.delete(detector.keyOf(object));
      detector.put(object);
    };

    let page = await fetchPage(this.token);
    for (;;) {
      // The API server prepares the next page while this one is trimmed.
      const next = page.metadata.continue ? fetchPage(page.metadata.continue) : undefined;
      next?.catch(() => {});
      await forEachYielding(page.items ?? [], put, signal);
      if (!next) break;
      this.token = page.metadata.continue;
      page = await next;
    }
    await removeAll(detector, unseen, signal);
    return page.metadata.resourceVersion;
  }
}
