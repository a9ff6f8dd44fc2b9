import { ArrowRight, CircleAlert, CircleCheck, CircleHelp, ServerOff } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { SEVERITY_LOOKS } from '@/components/status/looks';
import { StatusIcon } from '@/components/status/status';
import { Age } from '@/components/time/time';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/section';
import { formatCount, plural } from '@/lib/model/count';
import type { IncidentNow } from '@/lib/model/incident';
import { clusterPath } from '@/lib/model/paths';
import { causesOf, countOutcomes, type Cause } from './causes';

const OUTCOMES = {
  open: { label: 'Still open', icon: CircleAlert },
  cleared: { label: 'Cleared', icon: CircleCheck, tone: 'ok' },
  'node-gone': { label: 'Node gone', icon: ServerOff, tone: 'neutral' },
  unknown: { label: 'Unknown', icon: CircleHelp, tone: 'neutral' },
} as const;

const ROW = 'grid grid-cols-[minmax(0,1fr)_8.5rem] divide-x *:px-3 *:py-2 sm:grid-cols-[minmax(0,1fr)_17rem]';

/** `now` has only the findings that the incident lacks. */
type Props = { asOf: string; causes: Cause[]; nodes: number; now?: IncidentNow };

export function ThenAndNow({ asOf, causes, nodes, now }: Props) {
  const newer = causesOf(now?.findings ?? []);
  const toLive = now?.cluster && !now.unavailable && (
    <Link prefetch={false} href={clusterPath(now.cluster)} className={buttonClass({ size: 'sm' })}>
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
          {causes.length === 0 && (
            <Row then={<span className="text-muted">No findings were frozen, on {plural(nodes, 'node')}.</span>} />
          )}
          {causes.map((cause) => (
            <Row key={cause.example.id} then={<CauseLine cause={cause} asOf={asOf} />}>
              {now ? <Outcomes cause={cause} now={now} /> : <span className="text-muted">Checking…</span>}
            </Row>
          ))}
        </div>
        {now?.unavailable && <p className="border-t px-3 py-2 text-muted wrap-anywhere">{now.unavailable}</p>}
        {newer.length > 0 && (
          <div className="flex flex-col gap-1.5 border-t px-3 py-2">
            <h3 className="text-xs font-medium text-muted">Also on these nodes now</h3>
            {newer.map((cause) => (
              <CauseLine key={cause.example.id} cause={cause} />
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

function CauseLine({ cause: { example, findings }, asOf }: { cause: Cause; asOf?: string }) {
  const [since] = findings.flatMap((finding) => finding.since ?? []).sort();
  const nodes = new Set(findings.map(({ node }) => node)).size;
  return (
    <div className="flex gap-2">
      <StatusIcon look={SEVERITY_LOOKS[example.severity]} className="mt-0.5" />
      <p className="min-w-0 text-muted wrap-anywhere">
        <span className="font-semibold text-ink">{example.title}</span>
        {example.node && ` on ${nodes > 1 ? plural(nodes, 'node') : example.node}`}
        {since && asOf && (
          <>
            , for&nbsp;
            <Age since={since} asOf={asOf} />
          </>
        )}
      </p>
    </div>
  );
}

function Outcomes({ cause, now }: { cause: Cause; now: IncidentNow }) {
  return countOutcomes(cause, now.outcomes).map(([outcome, count]) => {
    const { label, ...look } = OUTCOMES[outcome];
    return (
      <Badge key={outcome} tone={SEVERITY_LOOKS[cause.example.severity].tone} {...look}>
        {label}
        {count < cause.findings.length && `: ${formatCount(count)}`}
      </Badge>
    );
  });
}
