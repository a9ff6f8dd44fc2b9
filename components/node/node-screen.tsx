'use client';
import { useQueryState } from 'nuqs';
import { Loaded } from '@/components/api/loaded';
import { isImport, useApi, useCluster, useFailure } from '@/components/api/query';
import { CreateIncidentButton } from '@/components/create-incident/create-incident-button';
import { ClusterCrumb } from '@/components/shell/cluster-crumb';
import { useAt } from '@/components/time/at';
import { CopyLink } from '@/components/time/copy-link';
import { lastSeenAt } from '@/components/time/last-seen';
import { PastBanner } from '@/components/time/past-banner';
import { NodeTimeline } from '@/components/timeline/node-timeline';
import { Page, PageHeader } from '@/components/ui/page';
import { SkeletonRows } from '@/components/ui/skeleton';
import { nodePath } from '@/lib/model/paths';
import { NodeSections } from './node-sections';
import { NodeFacts } from './node-facts';
import { NodeFindings } from './node-findings';
import { parseSelectedPort } from './selected-port';

export function NodeScreen({ cluster, node }: { cluster: string; node: string }) {
  const [at] = useAt();
  const [port] = useQueryState('port');
  const [search, setSearch] = useQueryState('find', { defaultValue: '' });
  const selected = parseSelectedPort(port);
  const imported = isImport(cluster);
  const query = useApi(nodePath(cluster, node), {
    params: { at },
    poll: !at && !imported,
    keepPrevious: true,
  });
  const summary = useCluster(cluster).data;
  const live = !at && !query.isError && summary?.connection.state === 'connected' && !summary.frozenAt;

  const timeline = !imported && <NodeTimeline cluster={cluster} node={node} />;
  const gone = useFailure(query)?.code === 'not-found';

  return (
    <Page>
      {query.data && !imported && <PastBanner moment={query.data} />}
      <PageHeader
        above={<ClusterCrumb cluster={cluster}>Node</ClusterCrumb>}
        title={node}
        actions={
          query.data && (
            <>
              <CopyLink asOf={imported ? undefined : query.data.asOf} />
              <CreateIncidentButton cluster={cluster} node={node} title={query.data.findings[0]?.title} />
            </>
          )
        }
      >
        {query.data && <NodeFacts report={query.data} live={live} />}
      </PageHeader>
      <Loaded query={query} skeleton={<SkeletonRows rows={8} />}>
        {(report) => (
          <NodeSections
            report={report}
            asOf={report.asOf}
            cluster={cluster}
            selected={selected}
            lastSeenAt={lastSeenAt(query)}
            search={search}
            onSearch={(text, history) => setSearch(text, { history })}
            findings={<NodeFindings report={report} selected={selected?.key} cluster={cluster} />}
            timeline={timeline}
          />
        )}
      </Loaded>
      {/* A deleted node still has history, which its timeline leads to. */}
      {gone && summary && (!query.data || query.isPlaceholderData) && timeline}
    </Page>
  );
}
