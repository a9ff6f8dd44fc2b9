import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusIcon } from '@/components/status/status';
import { buttonClass } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Card, Section } from '@/components/ui/section';
import { plural } from '@/lib/model/count';
import type { Group } from '@/lib/model/group';
import type { Outcome } from '@/lib/model/incident';
import type { GroupTimes } from '@/lib/model/incident-times';
import type { NowSummary } from '@/lib/model/incident-summary';
import { clusterPath } from '@/lib/model/paths';
import { GroupTimesLine } from './fault-times';
import { OutcomeBadge, OUTCOMES } from './outcome-badge';

const ROW = 'grid grid-cols-[minmax(0,1fr)_8.5rem] divide-x *:px-3 *:py-2 sm:grid-cols-[minmax(0,1fr)_17rem]';

type Now = Omit<NowSummary, 'title' | 'notes'>;
type Props = { groups: Group[]; leads?: Record<string, string[]>; nodes: number; now?: Now };

export function ThenAndNow({ groups, leads, nodes, now }: Props) {
  const newer = now?.groups ?? [];
  const toLive = now?.cluster && !now.unavailable && (
    <Link href={clusterPath(now.cluster)} className={buttonClass({ size: 'sm' })}>
      Open the fleet <ArrowRight aria-hidden />
    </Link>
  );
  return (
    <Section title="Then and now" actions={toLive}>
      <Card>
        <div role="table" aria-label="Findings then and now" className="divide-y">
          <div role="row" className={`${ROW} text-xs font-medium text-muted`}>
            <div role="columnheader">Then</div>
            <div role="columnheader">Now</div>
          </div>
          {groups.length === 0 && (
            <Row then={<span className="text-muted">No findings were frozen, on {plural(nodes, 'node')}.</span>} />
          )}
          {groups.map((group) => (
            <Row
              key={group.id}
              then={<GroupLine group={group} times={now?.times[group.id]} leads={leads?.[group.id]} />}
            >
              {now ? <Outcomes group={group} now={now} /> : <span className="text-muted">Checking…</span>}
            </Row>
          ))}
        </div>
        {now?.unavailable && <p className="border-t px-3 py-2 text-muted wrap-anywhere">{now.unavailable}</p>}
        {newer.length > 0 && (
          <div className="flex flex-col gap-1.5 border-t px-3 py-2">
            <h3 className="text-xs font-medium text-muted">Also on these nodes now</h3>
            {newer.map((group) => (
              <GroupLine key={group.id} group={group} />
            ))}
          </div>
        )}
      </Card>
    </Section>
  );
}

function Row({ then, children }: { then: ReactNode; children?: ReactNode }) {
  return (
    <div role="row" className={ROW}>
      <div role="cell">{then}</div>
      <div role="cell" className="flex flex-wrap content-start gap-1">
        {children}
      </div>
    </div>
  );
}

type LineProps = { group: Group; times?: GroupTimes; leads?: string[] };

function GroupLine({ group: { example, nodeCount }, times, leads }: LineProps) {
  return (
    <div className="flex gap-2">
      <StatusIcon status={SEVERITY_STYLES[example.severity]} className="mt-0.5" />
      <div className="min-w-0 text-muted wrap-anywhere max-sm:[&_time]:whitespace-normal">
        <p>
          <span className="font-semibold text-ink">{example.title}</span>
          {example.node && ` on ${nodeCount > 1 ? plural(nodeCount, 'node') : example.node}`}
        </p>
        {times && <GroupTimesLine times={times} nodeCount={nodeCount} />}
        {leads?.map((lead) => (
          <p key={lead}>Lead: {lead}</p>
        ))}
      </div>
    </div>
  );
}

function Outcomes({ group: { id, severity, findingCount }, now }: { group: Group; now: Now }) {
  const counts = now.outcomes[id] ?? { unknown: findingCount };
  return (Object.keys(OUTCOMES) as Outcome[]).map((outcome) => {
    const count = counts[outcome];
    if (!count) return null;
    return (
      <OutcomeBadge
        key={outcome}
        outcome={outcome}
        severity={severity}
        count={count < findingCount ? count : undefined}
      />
    );
  });
}
