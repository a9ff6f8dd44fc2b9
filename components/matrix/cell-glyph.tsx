import clsx from 'clsx';
import { cellStyle, PROBE_STYLES } from '@/components/status/styles';
import { TONE_TEXT } from '@/components/ui/tone';
import type { Cell } from '@/lib/model/matrix';

type Props = Pick<Cell, 'state' | 'loopback' | 'muted' | 'critical'> & { small?: boolean };

export const dotClass = ({ loopback }: Pick<Cell, 'loopback'>) => (loopback ? 'dot-hollow' : 'dot');

/** Only faults get a coloured chip, so that they are all that stands out of a field of dots. */
export function CellGlyph({ state, loopback, muted, critical, small }: Props) {
  const { icon: Icon, tone } = cellStyle({ state, critical });
  if (state === 'owned') return <span className={`size-2.5 shrink-0 ${dotClass({ loopback })}`} />;
  if (tone === 'neutral') return <Icon aria-hidden className="size-3.5 shrink-0 text-faint" />;
  return (
    <span
      className={clsx(
        'grid shrink-0 place-items-center',
        small ? 'size-4 rounded *:size-2.5' : 'size-5.5 rounded-md *:size-3.5',
        muted
          ? 'border border-dashed border-faint text-muted'
          : tone === 'critical'
            ? 'bg-critical text-surface'
            : 'bg-warning-bright text-on-bright',
      )}
    >
      <Icon aria-hidden strokeWidth={2.5} />
    </span>
  );
}

export function ProbeGlyph({ verdict, className }: { verdict: NonNullable<Cell['probe']>; className?: string }) {
  const { icon: Icon, tone } = PROBE_STYLES[verdict];
  return <Icon aria-hidden strokeWidth={2.75} className={clsx('size-3 shrink-0', TONE_TEXT[tone], className)} />;
}
