import clsx from 'clsx';
import { ChevronRight, Server } from 'lucide-react';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusIcon } from '@/components/status/status';
import { formatAge } from '@/components/time/format';
import { LongName } from '@/components/ui/long-name';
import { TONE_TEXT } from '@/components/ui/tone';
import { lineName, remarksOn, sightStyleOf } from './describe';
import { GridLink } from './grid-link';
import type { Line } from './lines';

type Props = { line: Line; wraps: boolean; href?: string; asOf?: string; onToggle: (key: string) => void };

export function RowHeader({ line, wraps, href, asOf, onToggle }: Props) {
  const { kind, row, node, unfolded } = line;
  if (kind === 'member') {
    return (
      <GridLink href={href} className="flex items-center pr-2 pl-4 text-xs sm:pl-9">
        <LongName name={node} />
      </GridLink>
    );
  }

  const sight = sightStyleOf(row);
  const status = row.severity && row.sight !== 'stale' ? SEVERITY_STYLES[row.severity] : sight;
  const sightNote =
    row.sight === 'stale' && row.heardAt && asOf ? `Stale for ${formatAge(row.heardAt, asOf)}` : sight?.label;
  const pools = row.pools.join(', ');
  const notes = [sightNote, ...row.faults, ...remarksOn(row)].filter(Boolean).join(' · ');
  const content = (
    <>
      <span className="grid w-4 shrink-0 place-items-center">
        {status ? <StatusIcon status={status} /> : <Server aria-hidden className="size-3.5 text-faint" />}
      </span>
      <span className="flex min-w-0 flex-1 flex-col">
        <span className={clsx('flex items-baseline gap-2 leading-4.5 font-medium', kind === 'fold' && 'max-sm:pr-4')}>
          <LongName name={lineName(line)} className={kind === 'fold' ? 'shrink-0' : undefined} />
          {kind === 'fold' && notes && <span className="truncate text-2xs font-normal text-muted">{pools}</span>}
        </span>
        <span
          className={clsx(
            'text-2xs',
            wraps && notes ? 'wrap-anywhere' : 'truncate',
            TONE_TEXT[status?.tone ?? 'neutral'],
          )}
        >
          {notes || pools}
        </span>
      </span>
    </>
  );
  const layout = 'flex items-center gap-1.5 py-1 pr-1 pl-2 text-left sm:gap-2 sm:pr-2 sm:pl-3';
  if (kind === 'node') {
    return (
      <GridLink href={href} className={layout}>
        {content}
      </GridLink>
    );
  }
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-expanded={unfolded}
      onClick={() => onToggle(row.key)}
      className={`size-full outline-none hover:bg-ink/6 ${layout}`}
    >
      {content}
      <ChevronRight
        aria-hidden
        className={clsx('top-1.5 right-1 size-4 shrink-0 text-muted max-sm:absolute', unfolded && 'rotate-90')}
      />
    </button>
  );
}
