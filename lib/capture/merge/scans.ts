import type { Capture } from '@/lib/capture/capture';
import type { CaptureReport } from '@/lib/model/import';
import { PROTOCOLS } from '@/lib/model/port';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import { mergeListeners } from './listeners';
import type { NodeFacts } from './node-view';

const asListing = ({ listeners }: SocketTableSpec) => ({ listeners, completeFor: [...PROTOCOLS] });

/** Gives a file's scans to their nodes, and counts them. Their objects are among the cluster's already. */
export function assignScans({ file, scans }: Capture, factsOf: (name: string) => NodeFacts): CaptureReport['read'] {
  return scans.flatMap(({ nodes, listed, scannedAt }) => {
    for (const { name, spec, unseen, allPods, events } of nodes) {
      const facts = factsOf(name);
      const earlier = facts.table && 'spec' in facts.table ? facts.table.spec : undefined;
      if (spec && earlier) facts.rescanned ||= mergeListeners([earlier, spec].map(asListing)).changed;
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
