import type { Logger } from 'pino';
import type { Scans } from '@/lib/api/routes/scan';
import type { Fleet } from '@/lib/fleet/fleet';
import { loadAccess, type KubeSettings } from '@/lib/kube/config';
import { isLoopback } from '@/lib/model/address';
import { messageOf } from '@/lib/model/input-error';
import { Refusal } from '@/lib/model/refusal';
import type { ScanStatus } from '@/lib/model/scan';
import type { ScanResult } from '@/lib/scan/cluster';
import { describePods, planPodScan, type PodScanSettings } from '@/lib/scan/pod-scan';
import { SCAN_DEFAULTS } from '@/lib/scan/defaults';
import type { ChosenContext } from './contexts';
import type { HttpFlags } from './http-app';

export type ScanFlags = { scanImage: string; scanNamespace?: string };
export type RunScan = (settings: PodScanSettings) => Promise<ScanResult>;

const IDLE: ScanStatus = { state: 'idle', done: 0, total: 0 };

/** Whoever reaches the page creates privileged pods with the kubeconfig's rights, so that must be its owner alone. */
export const isPersonal = ({ host, auth = 'none', externalUrl, allowedHost }: Omit<HttpFlags, 'writeLimit'>) =>
  (host === 'localhost' || isLoopback(host)) && auth === 'none' && !externalUrl && !allowedHost;

/** Scans of the watched clusters, each kept as an import. */
export class ServerScans implements Scans {
  private readonly statuses = new Map<string, ScanStatus>();
  private readonly allowed = new Map<string, { title: string; kube: KubeSettings; namespace: string }>();

  constructor(
    private readonly fleet: Fleet,
    contexts: ChosenContext[],
    private readonly flags: ScanFlags & HttpFlags,
    private readonly log: Logger,
  ) {
    for (const { name, title, kube } of isPersonal(flags) ? contexts : []) {
      const { inCluster, namespace = 'default' } = loadAccess(kube);
      if (!inCluster) this.allowed.set(name, { title, kube, namespace: flags.scanNamespace ?? namespace });
    }
  }

  status(cluster: string): ScanStatus {
    const { namespace } = this.allowed.get(cluster) ?? {};
    const plan = namespace && describePods('short-lived pods', namespace, this.flags.scanImage);
    return { ...(this.statuses.get(cluster) ?? IDLE), plan };
  }

  start(cluster: string) {
    const context = this.allowed.get(cluster);
    if (!context)
      throw new Refusal('forbidden', 'This server creates no pods. Run portlight scan with your own kubeconfig.');
    if (this.statuses.get(cluster)?.state === 'running') return;
    const status: ScanStatus = { ...IDLE, state: 'running' };
    this.statuses.set(cluster, status);
    this.scan(context, async (settings) => {
      const { run } = await planPodScan(settings, new AbortController().signal);
      return run((done, total) => Object.assign(status, { done, total }));
    }).then(
      (url) => Object.assign(status, { state: 'done', url }),
      (error) => Object.assign(status, { state: 'failed', error: messageOf(error) }),
    );
  }

  /** Gives the path of the result's page. */
  async scan({ title, kube }: { title: string; kube: KubeSettings }, run: RunScan): Promise<string> {
    const { scanImage: image, scanNamespace: namespace } = this.flags;
    const { scan, warnings } = await run({
      ...SCAN_DEFAULTS,
      image,
      namespace,
      kube,
      catalog: this.fleet.settings.catalog,
    });
    for (const warning of warnings) this.log.warn(warning);
    const body = new FormData();
    body.append('files', new File([JSON.stringify(scan)], 'scan.json'));
    const upload = new Request('http://localhost', { method: 'POST', body });
    return (await this.fleet.imports.create(upload, { title: `Scan of ${title}` }, new AbortController().signal)).url;
  }
}
