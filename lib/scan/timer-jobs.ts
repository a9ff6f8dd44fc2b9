import type { KubeClient, KubeError } from '@/lib/kube/client';
import type { Leftovers } from './leftovers';
import { labelsOf, type OwnerReference, type PodSettings } from './pod';

/** Pods that start within this time share a Job, so a long scan needs no right to extend one. */
const SHARED_MS = 120_000;

/**
 * Has the cluster itself delete a scan's pods, should the machine that scans go away. Their owner is a Job that runs
 * no pod: it fails at its deadline, is deleted at once, and takes them along.
 */
export class TimerJobs {
  private current?: { until: number; owner: Promise<OwnerReference | undefined> };
  private count = 0;

  constructor(
    private readonly client: KubeClient,
    private readonly leftovers: Leftovers,
    private readonly scanId: string,
    private readonly settings: PodSettings,
  ) {}

  /** Undefined where the user may not create Jobs. */
  owner(): Promise<OwnerReference | undefined> {
    if (!this.current || Date.now() > this.current.until)
      this.current = { until: Date.now() + SHARED_MS, owner: this.create() };
    return this.current.owner;
  }

  private async create(): Promise<OwnerReference | undefined> {
    const { namespace, image, timeoutMs } = this.settings;
    const name = `portlight-scan-${this.scanId}-timer-${++this.count}`;
    const type = { apiVersion: 'batch/v1', kind: 'Job' };
    const spec = {
      parallelism: 0,
      activeDeadlineSeconds: Math.ceil((SHARED_MS + 2 * timeoutMs) / 1000),
      ttlSecondsAfterFinished: 0,
      template: { spec: { restartPolicy: 'Never', containers: [{ name: 'never-runs', image }] } },
    };
    const path = `/apis/batch/v1/namespaces/${encodeURIComponent(namespace)}/jobs`;
    this.leftovers.add(`${path}/${name}`);
    try {
      const body = { ...type, metadata: { name, labels: labelsOf(this.scanId) }, spec };
      const { metadata } = await this.client.request<{ metadata: { uid: string } }>('POST', path, { body });
      return { ...type, name, uid: metadata.uid };
    } catch (error) {
      if (((error as KubeError).status ?? 500) < 500) this.leftovers.forget(`${path}/${name}`);
      return undefined;
    }
  }
}
