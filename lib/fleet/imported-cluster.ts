import { unpack } from '@/lib/history/database/encoding';
import type { Import } from '@/lib/model/import';
import type { NodeView } from '@/lib/model/node-view';
import { forEachYielding } from '@/lib/model/yielding';
import type { Snapshot } from '@/lib/views/snapshot';
import { decodeList } from '@/lib/workers/encoded-list';
import type { openImport } from '@/lib/workers/jobs/open-import';
import { countState, type Cluster } from './cluster';

/** An import that a worker has opened, as a cluster that stands still. */
export async function importedCluster(
  { cluster: name, title, createdAt }: Import,
  opened: Awaited<ReturnType<typeof openImport>>,
): Promise<Cluster> {
  const nodes = new Map((await decodeList(opened.nodes)).map((node) => [node.row.name, node]));
  const snapshot: Snapshot = {
    moment: { asOf: createdAt, past: false },
    rows: Array.from(nodes.values(), ({ row }) => row),
    findings: await decodeList(opened.findings),
    services: await decodeList(opened.services),
    labels: async () => new Map(Array.from(nodes, ([node, { labels }]) => [node, labels])),
    visitFacts: (visit) => forEachYielding(nodes, ([node, { facts }]) => visit(node, facts)),
    async views(names = [...nodes.keys()]) {
      const views: NodeView[] = [];
      const known = names.flatMap((node) => nodes.get(node) ?? []);
      await forEachYielding(known, ({ packedView }) => views.push(unpack(packedView)));
      return views;
    },
  };
  const summary = {
    name,
    title,
    source: 'import' as const,
    connection: { state: 'connected' as const, problems: [] },
    frozenAt: createdAt,
    ...countState(snapshot.rows, snapshot.findings),
  };
  return { name, key: name, summary: () => summary, snapshot: async () => snapshot };
}
