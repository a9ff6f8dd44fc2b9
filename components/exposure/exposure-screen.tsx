'use client';
import { Loaded } from '@/components/api/loaded';
import { isImport } from '@/components/api/query';
import { FilterField } from '@/components/fleet/filter-field';
import { isFiltered, NO_FILTERS, useFilters } from '@/components/fleet/filters';
import { FilterRefusal } from '@/components/fleet/filter-refusal';
import { useFiltered } from '@/components/fleet/use-filtered';
import { IdleRules } from '@/components/policy/idle-rules';
import { ClusterCrumb } from '@/components/shell/cluster-crumb';
import { useAt } from '@/components/time/at';
import { CopyLink } from '@/components/time/copy-link';
import { LastSeen, lastSeenAt } from '@/components/time/last-seen';
import { PastBanner } from '@/components/time/past-banner';
import { Page, PageHeader } from '@/components/ui/page';
import { useLongestList } from '@/components/ui/show-more';
import { formatCount, plural } from '@/lib/model/count';
import type { ExposureResponse } from '@/lib/model/exposure';
import { FIRST_NODES } from '@/lib/model/limits';
import { exposurePath } from '@/lib/model/paths';
import { ExposureSections, FIRST_PORTS } from './exposure-sections';

/** An answer takes a pass over the whole fleet, and exposure changes seldom. */
const POLL_MS = 5000;

const TALLIES = [
  ['dangerous', 'dangerous'],
  ['odd', 'unlike their pool'],
  ['againstPolicy', 'against the policy'],
] as const;

function titleOf({ counts, nodeCount, unseen }: ExposureResponse) {
  if (counts.total === 0 && unseen.nodeCount === nodeCount) return 'Exposure';
  return `${plural(counts.total, 'port is', 'ports are')} open beyond loopback`;
}

export function ExposureScreen({ cluster }: { cluster: string }) {
  const [at] = useAt();
  const [{ node, selector, port, owner }] = useFilters();
  const imported = isImport(cluster);
  const { query, applied, refusal } = useFiltered(
    exposurePath(cluster),
    { ...NO_FILTERS, node, selector, port, owner },
    {
      params: { at, names: useLongestList(FIRST_NODES), limit: useLongestList(FIRST_PORTS) },
      poll: !at && !imported && POLL_MS,
    },
  );
  const report = query.data;
  const seenAt = lastSeenAt(query);

  return (
    <Page>
      {report && !imported && <PastBanner moment={report} />}
      <PageHeader
        above={<ClusterCrumb cluster={cluster}>Exposure</ClusterCrumb>}
        title={report ? titleOf(report) : 'Exposure'}
        actions={report && <CopyLink asOf={imported ? undefined : report.asOf} />}
      >
        {report && (
          <>
            <span>Among {plural(report.nodeCount, 'node')}</span>
            {TALLIES.filter(([key]) => report.counts[key] > 0).map(([key, label]) => (
              <span key={key}>
                <span className="font-medium text-ink">{formatCount(report.counts[key])}</span> {label}
              </span>
            ))}
          </>
        )}
      </PageHeader>
      <div role="search" aria-label="Filter ports" className="grid grid-cols-2 gap-2 lg:grid-cols-4">
        <FilterField name="port" />
        <FilterField name="owner" />
        <FilterField name="node" />
        <FilterField name="selector" />
        <FilterRefusal>{refusal}</FilterRefusal>
      </div>
      {seenAt && <LastSeen at={seenAt} />}
      <Loaded query={query}>
        {(data) => <ExposureSections cluster={cluster} report={data} filtered={isFiltered(applied)} />}
      </Loaded>
      {report?.hasPolicy && !at && <IdleRules cluster={cluster} />}
    </Page>
  );
}
