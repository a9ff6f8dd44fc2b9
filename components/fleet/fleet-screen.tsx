'use client';
import { Loaded } from '@/components/api/loaded';
import { isImport, useCluster } from '@/components/api/query';
import { ImportReport } from '@/components/import/import-report';
import { ImportWarnings } from '@/components/import/import-warnings';
import { CreateIncidentButton } from '@/components/create-incident/create-incident-button';
import { hasNoAgents, WithoutAgents } from '@/components/scan/without-agents';
import { useAt } from '@/components/time/at';
import { CopyLink } from '@/components/time/copy-link';
import { lastSeenAt } from '@/components/time/last-seen';
import { PastBanner } from '@/components/time/past-banner';
import { FleetTimeline } from '@/components/timeline/fleet-timeline';
import { Page } from '@/components/ui/page';
import { PageSkeleton } from '@/components/ui/skeleton';
import type { MatrixSummaryResponse } from '@/lib/model/api';
import { clusterPath, IMPORT_PREFIX } from '@/lib/model/paths';
import { isFiltered, useFilters } from './filters';
import { FleetFindings } from './fleet-findings';
import { FleetHeader } from './fleet-header';
import { FleetPorts } from './fleet-ports';
import { headlineOf } from './headline';
import { useFiltered } from './use-filtered';

/** While Portlight itself does not answer, its last answer is only what was last seen. */
const asUnconfirmed = (matrix: MatrixSummaryResponse): MatrixSummaryResponse => ({
  ...matrix,
  rows: matrix.rows.map((row) => (row.sight === 'live' ? { ...row, sight: 'unconfirmed', heardAt: matrix.asOf } : row)),
});

export function FleetScreen({ cluster }: { cluster: string }) {
  const [at] = useAt();
  const [filters] = useFilters();
  const imported = isImport(cluster);
  const { query, applied, refusal } = useFiltered(`${clusterPath(cluster)}/matrix/summary`, filters, {
    params: { at },
    poll: !at && !imported,
  });
  const { data: summary, isFetched } = useCluster(cluster);
  const connected = summary?.connection.state === 'connected' && !query.isError;

  return (
    <Page>
      <Loaded query={query} skeleton={<PageSkeleton />}>
        {(answer) => {
          // The headline depends on the connection, so wait for that rather than show one that changes at once.
          if (!isFetched) return <PageSkeleton />;
          const matrix = query.isError && !answer.past && !summary?.frozenAt ? asUnconfirmed(answer) : answer;
          const current = matrix.past ? !matrix.unwatchedSince : connected;
          return (
            <>
              {!imported && <PastBanner moment={matrix} />}
              <FleetHeader
                title={summary?.title ?? cluster}
                matrix={matrix}
                headline={headlineOf(matrix, { filtered: isFiltered(applied), current })}
                live={connected && !at && !summary.frozenAt}
                actions={
                  <>
                    <CopyLink asOf={imported ? undefined : matrix.asOf} />
                    <CreateIncidentButton cluster={cluster} title={matrix.groups[0]?.title} />
                  </>
                }
              />
              {!at && summary && hasNoAgents(summary) && <WithoutAgents cluster={cluster} />}
              {imported && <ImportWarnings id={cluster.slice(IMPORT_PREFIX.length)} />}
              <FleetFindings cluster={cluster} matrix={matrix} current={current} />
              <FleetPorts
                cluster={cluster}
                matrix={matrix}
                applied={applied}
                refusal={refusal}
                current={current}
                lastSeenAt={lastSeenAt(query)}
              />
              {imported ? (
                <ImportReport id={cluster.slice(IMPORT_PREFIX.length)} />
              ) : (
                <FleetTimeline cluster={cluster} />
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
