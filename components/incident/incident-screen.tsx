'use client';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { FindingCard } from '@/components/findings/finding-card';
import { Matrix } from '@/components/matrix/matrix';
import { Time } from '@/components/time/time';
import { ViewControls } from '@/components/timeline/controls';
import { FrozenTimeline } from '@/components/timeline/frozen-timeline';
import { Page } from '@/components/ui/page';
import { Section } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import { PageSkeleton } from '@/components/ui/skeleton';
import type { Incident, IncidentNow } from '@/lib/model/incident';
import { incidentPath } from '@/lib/model/paths';
import { causesOf } from './causes';
import { FrozenNodes } from './frozen-nodes';
import { IncidentHeader } from './incident-header';
import { Notes } from './notes';
import { ThenAndNow } from './then-and-now';

const NOW_POLL_MS = 3000;
const CARDS = 10;

export function IncidentScreen({ id }: { id: string }) {
  const query = useApi<Incident>(incidentPath(id));
  return (
    <Page>
      <Loaded query={query} skeleton={<PageSkeleton />}>
        {(incident) => <IncidentSections frozen={incident} />}
      </Loaded>
    </Page>
  );
}

function IncidentSections({ frozen }: { frozen: Incident }) {
  const { id, asOf, findings, matrix, fleetTimeline } = frozen;
  const present = useApi<IncidentNow & Pick<Incident, 'title' | 'notes'>>(`${incidentPath(id)}/now`, {
    params: { findings: 'new' },
    poll: NOW_POLL_MS,
  });
  const { title, notes } = present.data ?? frozen;
  const incident = { ...frozen, title, notes };
  // An answer that could not be renewed is no longer "now".
  const now = present.error ? { unavailable: present.error.message, outcomes: {}, findings: [] } : present.data;
  const causes = causesOf(findings);
  const [examples, more] = useShowMore(
    'causes',
    causes.map(({ example }) => example),
    { step: CARDS },
  );
  const live: Partial<IncidentNow> = now && !now.unavailable ? now : {};

  return (
    <>
      <title>{`${incident.title} · Portlight`}</title>
      <IncidentHeader incident={incident} />
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_26rem]">
        <div className="flex min-w-0 flex-col gap-5">
          <ThenAndNow asOf={asOf} causes={causes} nodes={incident.nodeCount} now={now} />
          {fleetTimeline && (
            <Section title="Timeline" hint="Nodes with open faults, in the whole cluster" actions={<ViewControls />}>
              <FrozenTimeline timeline={fleetTimeline} asOf={asOf} />
            </Section>
          )}
        </div>
        <Notes incident={incident} />
      </div>
      {causes.length > 0 && (
        <Section title="Findings then" hint={causes.length < findings.length && 'One of each cause'}>
          {examples.map((finding) => (
            <FindingCard key={finding.id} finding={finding} asOf={asOf} showNode />
          ))}
          {more}
        </Section>
      )}
      {matrix.rows.length > 0 && (
        <Section title="Ports then" hint={<Time value={asOf} />}>
          <Matrix matrix={matrix} asOf={asOf} label="Ports by node, then" />
        </Section>
      )}
      {!!live.matrix?.rows.length && (
        <Section title="Ports now" hint="The same nodes, where they still exist">
          <Matrix
            matrix={live.matrix}
            asOf={new Date(present.dataUpdatedAt).toISOString()}
            cluster={live.cluster}
            label="Ports by node, now"
          />
        </Section>
      )}
      <FrozenNodes incident={incident} shownFindings={examples} cluster={live.cluster} />
    </>
  );
}
