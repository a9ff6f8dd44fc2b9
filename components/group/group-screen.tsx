'use client';
import { SearchX } from 'lucide-react';
import { Loaded } from '@/components/api/loaded';
import { isImport, useApi, useCluster } from '@/components/api/query';
import { apiUrl } from '@/components/api/url';
import { GroupActions } from '@/components/findings/finding-actions';
import { FindingBody } from '@/components/findings/finding-body';
import { FindingTags } from '@/components/findings/finding-tags';
import { ClusterCrumb } from '@/components/shell/cluster-crumb';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { useAt } from '@/components/time/at';
import { CopyLink } from '@/components/time/copy-link';
import { LastSeen, lastSeenAt } from '@/components/time/last-seen';
import { PastBanner } from '@/components/time/past-banner';
import { Age } from '@/components/time/time';
import { FleetTimeline } from '@/components/timeline/fleet-timeline';
import { EmptyState } from '@/components/ui/empty-state';
import { ExportMenu } from '@/components/ui/export-menu';
import { Page, PageHeader } from '@/components/ui/page';
import { Card, Section } from '@/components/ui/section';
import { PageSkeleton } from '@/components/ui/skeleton';
import { formatCount, plural } from '@/lib/model/count';
import type { Group } from '@/lib/model/group';
import { clusterPath } from '@/lib/model/paths';
import { GroupMembers } from './group-members';
import { InCommon } from './in-common';

export function GroupScreen({ cluster, id }: { cluster: string; id: string }) {
  const [at] = useAt();
  const imported = isImport(cluster);
  // The list, unlike /groups/{id}, also answers for a group that has cleared, which is where an old alert leads.
  const query = useApi(`${clusterPath(cluster)}/groups`, {
    params: { group: id, state: 'all', at },
    poll: !at && !imported,
    keepPrevious: true,
  });
  const seenAt = lastSeenAt(query);

  return (
    <Page>
      <Loaded query={query} skeleton={<PageSkeleton />}>
        {({ groups: [group], ...moment }) => (
          <>
            {!imported && <PastBanner moment={moment} />}
            {seenAt && <LastSeen at={seenAt} />}
            {group ? <GroupSections cluster={cluster} group={group} asOf={moment.asOf} /> : <Empty cluster={cluster} />}
            {!imported && <FleetTimeline cluster={cluster} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Empty({ cluster }: { cluster: string }) {
  const connecting = useCluster(cluster).data?.connection.state === 'connecting';
  return (
    <>
      <PageHeader above={<ClusterCrumb cluster={cluster}>Group</ClusterCrumb>} title="No findings in this group" />
      <Card>
        <EmptyState icon={SearchX} title={connecting ? 'The cluster has not been read yet' : 'It may have cleared'}>
          A link from an alert outlives its fault. Select a moment on the timeline to see the group as it was.
        </EmptyState>
      </Card>
    </>
  );
}

function GroupSections({ cluster, group, asOf }: { cluster: string; group: Group; asOf: string }) {
  const { id, title, severity, example, nodeCount, findingCount, states, since } = group;
  const [at] = useAt();
  const exports = ['csv', 'json'].map((format) => ({
    label: `Findings as ${format.toUpperCase()}`,
    href: apiUrl(`${clusterPath(cluster)}/findings`, { group: id, state: 'all', at, format }),
  }));
  const actions = (
    <>
      <ExportMenu links={exports} />
      <CopyLink asOf={isImport(cluster) ? undefined : asOf} />
    </>
  );
  const counts = Object.entries(states).map(([state, count]) => `${formatCount(count)} ${state}`);
  return (
    <>
      <title>{`${title} · Portlight`}</title>
      <PageHeader above={<ClusterCrumb cluster={cluster}>Group</ClusterCrumb>} title={title} actions={actions}>
        <span className="flex flex-wrap items-center gap-1.5">
          <StatusBadge status={SEVERITY_STYLES[severity]} />
          <FindingTags finding={example} />
        </span>
        <span>
          {nodeCount ? plural(nodeCount, 'node') : plural(findingCount, 'workload')}
          {counts.length > 1 && `: ${counts.join(', ')}`}
        </span>
        {since && (
          <span>
            for <Age since={since} asOf={asOf} />
          </span>
        )}
      </PageHeader>
      <Section title="Finding" hint={nodeCount > 1 && `as on ${example.node}; each node has its own pids and command`}>
        <Card className="px-4 py-3">
          <FindingBody finding={example} asOf={asOf} actions={<GroupActions cluster={cluster} group={group} />} />
        </Card>
      </Section>
      {nodeCount > 0 && <InCommon cluster={cluster} group={id} />}
      <GroupMembers cluster={cluster} group={group} />
    </>
  );
}
