import { CircleCheck, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { Time } from '@/components/time/time';
import { PageHeader } from '@/components/ui/page';
import { TONE_TEXT } from '@/components/ui/tone';
import type { MatrixSummaryResponse } from '@/lib/model/api';
import { formatCount } from '@/lib/model/count';
import { tallyNodes, type Headline } from './headline';

const HEALTH_ICONS = {
  ...SEVERITY_STYLES,
  unknown: { icon: CircleHelp, tone: 'neutral' },
  healthy: { icon: CircleCheck, tone: 'ok' },
} as const;

const TALLIES = [
  ['faulty', 'faulty'],
  ['silenced', 'with a silenced fault'],
  ['pending', 'with a pending fault'],
  ['stale', 'stale'],
  ['unconfirmed', 'not current'],
  ['unseen', 'without data'],
  ['partial', 'partly seen'],
  ['notCovered', 'not covered'],
  ['notReady', 'NotReady'],
  ['clear', 'without a fault'],
] as const;

type Props = { title: string; matrix: MatrixSummaryResponse; headline: Headline; live: boolean; actions: ReactNode };

export function FleetHeader({ title, matrix, headline, live, actions }: Props) {
  const { icon: Icon, tone } = HEALTH_ICONS[headline.health];
  const tally = tallyNodes(matrix.rows);
  return (
    <PageHeader
      actions={actions}
      title={
        <span aria-live="polite" className="flex gap-2">
          <Icon aria-hidden className={`mt-0.75 size-5.5 shrink-0 ${TONE_TEXT[tone]}`} />
          {headline.text}
        </span>
      }
    >
      <span className="font-medium text-ink wrap-anywhere">{title}</span>
      {TALLIES.filter(([key]) => tally[key] > 0).map(([key, label]) => (
        <span key={key}>
          <span className="font-medium text-ink">{formatCount(tally[key])}</span> {label}
        </span>
      ))}
      {live && (
        <span className="flex items-center gap-1.5">
          <span className="size-1.5 rounded-full bg-ok" />
          Live at <Time value={matrix.asOf} format="clock" />
        </span>
      )}
    </PageHeader>
  );
}
