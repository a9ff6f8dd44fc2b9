import type { Capture } from '@/lib/capture/capture';
import type { Catalog } from '@/lib/catalog/catalog';
import { messageOf } from '@/lib/model/input-error';
import { toTime } from '@/lib/model/primitives';
import { SCAN_KIND, type Scan } from '@/lib/model/scan';
import { tableOf } from './table';

/** The script's reports in a file, each as a scan of one node. `given` names the node in place of its host name. */
export function scansOf({ reports }: Capture, catalog: Catalog, given?: string): Scan[] {
  return reports.map(({ report, fault }) => {
    const node = { name: given ?? report.host, pods: [], events: [] };
    const scan = { kind: SCAN_KIND, version: 1, scannedAt: toTime(0), listed: {} } as const;
    const objects = { services: [], pendingPods: [], daemonSets: [] };
    try {
      if (fault) throw new Error(`it is ${fault}`);
      const scannedAt = toTime(Number(report.one('time')) * 1000);
      return { ...scan, ...objects, scannedAt, nodes: [{ ...node, spec: tableOf(report, catalog) }] };
    } catch (error) {
      const unseen = `Its report cannot be used: ${messageOf(error)}. Scan it again, and keep all of the output.`;
      return { ...scan, ...objects, nodes: [{ ...node, unseen }] };
    }
  });
}
