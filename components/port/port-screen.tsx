'use client';
import { Loaded } from '@/components/api/loaded';
import { isImport } from '@/components/api/query';
import { exportsOf } from '@/components/fleet/exports';
import { FilterField } from '@/components/fleet/filter-field';
import { FilterRefusal } from '@/components/fleet/filter-refusal';
import { isFiltered, NO_FILTERS, useFilters } from '@/components/fleet/filters';
import { useFiltered } from '@/components/fleet/use-filtered';
import { ClusterCrumb } from '@/components/shell/cluster-crumb';
import { useAt } from '@/components/time/at';
import { CopyLink } from '@/components/time/copy-link';
import { LastSeen, lastSeenAt } from '@/components/time/last-seen';
import { PastBanner } from '@/components/time/past-banner';
import { ExportMenu } from '@/components/ui/export-menu';
import { Page, PageHeader } from '@/components/ui/page';
import { useLongestList } from '@/components/ui/show-more';
import { FIRST_NODES } from '@/lib/model/limits';
import { portPath } from '@/lib/model/paths';
import { portKey, type Port } from '@/lib/model/port';
import { PortSections } from './port-sections';

/** The server reads every node's sockets for an answer, which is too much to ask each second in a large fleet. */
const POLL_MS = 2000;

export function PortScreen({ cluster, port }: { cluster: string; port: Port }) {
  const [at] = useAt();
  const [{ node, selector }] = useFilters();
  const imported = isImport(cluster);
  const { query, applied, refusal } = useFiltered(
    `${portPath(cluster, port)}/summary`,
    { ...NO_FILTERS, node, selector },
    {
      params: { at, names: useLongestList(FIRST_NODES) },
      poll: !at && !imported && POLL_MS,
    },
  );
  const report = query.data;
  const seenAt = lastSeenAt(query);
  const exports = exportsOf(cluster, { ...applied, port: portKey(port) }, at, 'free,unknown');

  return (
    <Page>
      {report && !imported && <PastBanner moment={report} />}
      <PageHeader
        above={<ClusterCrumb cluster={cluster}>Port</ClusterCrumb>}
        title={<span className="font-mono">{portKey(port)}</span>}
        actions={
          report && (
            <>
              <ExportMenu links={exports} />
              <CopyLink asOf={imported ? undefined : report.asOf} />
            </>
          )
        }
      >
        {!!report?.components.length && (
          <span>
            A default port of <span className="text-ink">{report.components.join(', ')}</span>
          </span>
        )}
      </PageHeader>
      <div role="search" aria-label="Filter nodes" className="grid max-w-2xl grid-cols-2 gap-2">
        <FilterField name="node" />
        <FilterField name="selector" />
        <FilterRefusal>{refusal}</FilterRefusal>
      </div>
      {seenAt && <LastSeen at={seenAt} />}
      <Loaded query={query}>
        {(data) => <PortSections cluster={cluster} report={data} filtered={isFiltered(applied)} />}
      </Loaded>
    </Page>
  );
}
