'use client';
import { Server } from 'lucide-react';
import { Loaded } from '@/components/api/loaded';
import { useClusters } from '@/components/api/query';
import { EmptyState } from '@/components/ui/empty-state';
import { Page, PageHeader } from '@/components/ui/page';
import { Card } from '@/components/ui/section';
import type { ClusterSummary } from '@/lib/model/cluster';
import { formatCount, plural } from '@/lib/model/count';
import { ClusterRow, COLUMNS } from './cluster-row';
import { byUrgency } from './cluster-health';

function totalsOf(clusters: ClusterSummary[]): string {
  const nodes = clusters.reduce((sum, cluster) => sum + cluster.nodes, 0);
  const lost = clusters.filter(({ connection }) => connection.state === 'lost').length;
  const totals = `${plural(clusters.length, 'cluster')} with ${plural(nodes, 'node')}`;
  return lost ? `${totals}; ${formatCount(lost)} cannot be reached` : totals;
}

export function OverviewScreen() {
  const query = useClusters();
  return (
    <Page>
      <PageHeader title="Clusters">{query.data && totalsOf(query.data.clusters)}</PageHeader>
      <Loaded query={query}>
        {({ clusters }) => (
          <Card className="overflow-clip">
            {clusters.length === 0 ? (
              <EmptyState icon={Server} title="No cluster is being watched">
                Start Portlight with <code>--context</code> or <code>--all-contexts</code>.
              </EmptyState>
            ) : (
              <div aria-hidden className={`${COLUMNS} border-b py-2 text-xs font-medium text-muted max-md:hidden`}>
                <span>Cluster</span>
                <span>Findings</span>
                <span>Nodes</span>
                <span>Connection</span>
              </div>
            )}
            <ul aria-label="Clusters" className="divide-y">
              {byUrgency(clusters).map((cluster) => (
                <ClusterRow key={cluster.name} cluster={cluster} now={query.dataUpdatedAt} />
              ))}
            </ul>
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
