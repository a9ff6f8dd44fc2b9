'use client';
import dynamic from 'next/dynamic';
import { Loaded } from '@/components/api/loaded';
import { isImport, useCluster } from '@/components/api/query';
import { ImportReport } from '@/components/import/import-report';
import { CreateIncidentButton } from '@/components/incident/create-incident-button';
import { useAt } from '@/components/time/at';
import { CopyLink } from '@/components/time/copy-link';
import { PastBanner } from '@/components/time/past-banner';
import { Page } from '@/components/ui/page';
import { PageSkeleton } from '@/components/ui/skeleton';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { isFiltered, useFilters } from './filters';
import { FleetFindings } from './fleet-findings';
import { FleetHeader } from './fleet-header';
import { FleetPorts } from './fleet-ports';
import { useMatrix } from './use-matrix';
import { verdictOf } from './verdict';

// The charts are the larger half of the page's code, and the last thing on it.
const FleetTimeline = dynamic(async () => (await import('@/components/timeline/fleet-timeline')).FleetTimeline, {
  ssr: false,
});

export function FleetScreen({ cluster }: { cluster: string }) {
  const [at] = useAt();
  const [filters] = useFilters();
  const { query, applied, refusal } = useMatrix(cluster, filters);
  const summary = useCluster(cluster).data;
  const imported = isImport(cluster);
  const connected = summary?.connection.state === 'connected' && !query.isError;

  return (
    <Page>
      <Loaded query={query} skeleton={<PageSkeleton />}>
        {(matrix) => {
          const current = matrix.past ? !matrix.unwatchedSince : connected;
          return (
            <>
              {!imported && <PastBanner moment={matrix} />}
              <FleetHeader
                title={summary?.title ?? cluster}
                matrix={matrix}
                verdict={verdictOf(matrix, { filtered: isFiltered(applied), current })}
                live={connected && !at && !summary.frozenAt}
                actions={
                  <>
                    <CopyLink asOf={imported ? undefined : matrix.asOf} />
                    <CreateIncidentButton cluster={cluster} title={matrix.groups[0]?.example.title} />
                  </>
                }
              />
              <FleetFindings cluster={cluster} matrix={matrix} />
              <FleetPorts cluster={cluster} matrix={matrix} applied={applied} refusal={refusal} current={current} />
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
