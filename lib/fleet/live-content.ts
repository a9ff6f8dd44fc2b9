import type { NodeView } from '@/lib/model/node-view';
import { labelsByNode, type Snapshot } from '@/lib/views/snapshot';
import type { ClusterState } from './cluster-state';

/** The state as it is now. Later updates leave it alone, so an export or a check that reads it in slices sees one moment. */
export function liveContent(state: ClusterState): Omit<Snapshot, 'moment'> {
  const records = state.records.sorted();
  const views = records.map(({ view }) => view);
  let byName: Map<string, NodeView> | undefined;
  return {
    rows: records.map(({ row }) => row),
    findings: state.findings(),
    services: state.services(),
    labels: async () => labelsByNode(views),
    async views(nodes) {
      byName ??= new Map(views.map((view) => [view.name, view]));
      return nodes ? nodes.flatMap((name) => byName!.get(name) ?? []) : [...views];
    },
  };
}
