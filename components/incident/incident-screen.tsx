'use client';
import { EyeOff } from 'lucide-react';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { FindingCard } from '@/components/findings/finding-card';
import { Matrix, useUnfolding } from '@/components/matrix/matrix';
import { Time } from '@/components/time/time';
import { ViewControls } from '@/components/timeline/controls';
import { FrozenTimeline } from '@/components/timeline/frozen-timeline';
import { Banner } from '@/components/ui/banner';
import { Page } from '@/components/ui/page';
import { Section } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import { PageSkeleton } from '@/components/ui/skeleton';
import type { NowSummary, ThenSummary } from '@/lib/model/incident-summary';
import { incidentPath } from '@/lib/model/paths';
import { withoutAge } from './fault-times';
import { FrozenNodeSection } from './frozen-node';
import { IncidentHeader } from './incident-header';
import { IncidentMembers } from './incident-members';
import { Notes } from './notes';
import { ThenAndNow } from './then-and-now';

const NOW_POLL_MS = 3000;
const CARDS = 10;

export function IncidentScreen({ id }: { id: string }) {
  // A row of a matrix names all its nodes only while it is unfolded.
  const unfold = useUnfolding()[0].join();
  const query = useApi(`${incidentPath(id)}/summary`, { params: { unfold }, keepPrevious: true });
  return (
    <Page>
      <Loaded query={query} skeleton={<PageSkeleton />}>
        {(incident) => <IncidentSections frozen={incident} unfold={unfold} />}
      </Loaded>
    </Page>
  );
}

function IncidentSections({ frozen, unfold }: { frozen: ThenSummary; unfold: string }) {
  const { id, asOf, unwatchedSince, groups, findingCount, omittedNodes, matrix, fleetTimeline } = frozen;
  const present = useApi(`${incidentPath(id)}/now/summary`, {
    params: { unfold },
    poll: NOW_POLL_MS,
    keepPrevious: true,
  });
  const { title, notes } = present.data ?? frozen;
  const incident = { ...frozen, title, notes };
  // An answer that could not be renewed is no longer "now".
  const now = present.error
    ? { unavailable: present.error.message, outcomes: {}, groups: [], times: present.data?.times ?? {} }
    : present.data;
  const [shown, more] = useShowMore('causes', groups, { step: CARDS });
  const live: Partial<NowSummary> = now && !now.unavailable ? now : {};
  const liveMatrix = useApi(`${incidentPath(id)}/now/matrix`, {
    params: { unfold },
    version: live.matrixVersion,
    enabled: !!live.matrixVersion,
    keepPrevious: true,
  }).data;

  return (
    <>
      <title>{`${incident.title} · Portlight`}</title>
      <IncidentHeader incident={incident} />
      {present.error?.code === 'not-found' && (
        <Banner tone="warning" title="This incident has been deleted.">
          This page is the last copy: it cannot be exported or reloaded.
        </Banner>
      )}
      {unwatchedSince && (
        <Banner tone="warning" icon={EyeOff} title="Portlight could not see the cluster when this was frozen.">
          This is what it last saw, at <Time value={unwatchedSince} />.
        </Banner>
      )}
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_26rem]">
        <div className="flex min-w-0 flex-col gap-5">
          <ThenAndNow groups={groups} leads={frozen.leads} nodes={incident.nodeCount} now={now} />
          {fleetTimeline && (
            <Section title="Timeline" hint="Nodes with open faults, in the whole cluster" actions={<ViewControls />}>
              <FrozenTimeline timeline={fleetTimeline} asOf={asOf} />
            </Section>
          )}
        </div>
        <Notes incident={incident} />
      </div>
      {groups.length > 0 && (
        <Section title="Findings then" hint={groups.length < findingCount && 'One of each group'}>
          {shown.map(({ example }) => (
            <FindingCard key={example.id} finding={withoutAge(example)} asOf={asOf} showNode />
          ))}
          {more}
        </Section>
      )}
      {matrix.rows.length > 0 && (
        <Section title="Ports then" hint={<Time value={asOf} />}>
          <Matrix matrix={matrix} asOf={asOf} label="Ports by node, then" />
        </Section>
      )}
      {live.matrixVersion && !!liveMatrix?.rows.length && (
        <Section title="Ports now" hint="The same nodes, where they still exist">
          <Matrix
            matrix={liveMatrix}
            asOf={new Date(present.dataUpdatedAt).toISOString()}
            cluster={live.cluster}
            label="Ports by node, now"
          />
        </Section>
      )}
      {(groups.length < findingCount || omittedNodes > 0) && <IncidentMembers incident={incident} />}
      <FrozenNodeSection
        incident={incident}
        shownFindings={shown.map(({ example }) => example.id)}
        cluster={live.cluster}
      />
    </>
  );
}
