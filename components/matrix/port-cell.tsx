import clsx from 'clsx';
import { CELL_LOOKS } from '@/components/status/looks';
import { TONE_FILL } from '@/components/ui/tone';
import type { Cell } from '@/lib/model/matrix';
import { CellGlyph, dotClass, ProbeGlyph } from './cell-glyph';
import { GridLink } from './grid-link';

export function fillOf(cell: Cell | undefined) {
  if (!cell || cell.muted) return undefined;
  if (cell.state === 'no-data') return 'hatched';
  const { tone } = CELL_LOOKS[cell.state];
  return tone === 'neutral' ? undefined : TONE_FILL[tone];
}

type Props = { cell?: Cell; seen: boolean; href?: string; label: string };

/** A jump of the scrollbar draws some 500 of these in one frame, so the common ones are one empty element. */
export function PortCell({ cell, seen, href, label }: Props) {
  const link = { href, 'aria-label': label };
  // Hatching alone says that nothing is known; the glyph marks a port that was in use when last seen.
  if (!cell || (cell.state === 'no-data' && cell.owners.length === 0)) return <GridLink {...link} className="block" />;

  const probe = seen && !(cell.state === 'probe-failing' && cell.probe === 'failing') && cell.probe;
  const owned = cell.state === 'owned';
  if (owned && !probe) return <GridLink {...link} className={`block ${dotClass(cell)}`} />;
  return (
    <GridLink {...link} className={clsx('flex items-center justify-center', owned && dotClass(cell))}>
      {!owned && <CellGlyph state={cell.state} muted={cell.muted} />}
      {probe && <ProbeGlyph verdict={probe} className={owned ? 'ml-7' : '-mr-4 ml-1'} />}
    </GridLink>
  );
}
