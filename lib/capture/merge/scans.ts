import type { Capture } from '@/lib/capture/capture';
import type { CaptureReport } from '@/lib/model/import';
import type { NodeFacts } from './node-view';

/** Gives a file's scans to their nodes, and counts them. Their objects are among the cluster's already. */
export function assignScans({ file, scans }: Capture, factsOf: (name: string) => NodeFacts): CaptureReport['read'] {
  return scans.flatMap(({ nodes, listed, scannedAt }) => {
    for (const { name, spec, unseen, allPods, events } of nodes) {
      const facts = factsOf(name);
      if (spec) Object.assign(facts, { table: { node: facts.name, spec }, scannedAt, allPods });
      else facts.unseen = unseen;
      for (const event of events) facts.events.set(event.id, event);
    }
    const count = nodes.reduce((sum, { spec }) => sum + (spec?.listeners.length ?? 0), 0);
    return [
      { file, format: 'scan', count, node: nodes.length === 1 ? factsOf(nodes[0]!.name).name : undefined },
      ...Object.entries(listed).map(([format, count]) => ({ file, format, count })),
    ];
  });
}
