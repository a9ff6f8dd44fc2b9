import { cellStyle } from '@/components/status/styles';
import { TONE_FILL } from '@/components/ui/tone';
import type { Cell } from '@/lib/model/matrix';
import { CellGlyph, dotClass, ProbeGlyph } from './cell-glyph';

/** A jump of the scrollbar draws some 700 cells in one frame, so the common ones are a background and nothing else. */
export function fillOf(cell: Cell | undefined, fullySeen: boolean) {
  if (cell?.state === 'owned') return dotClass(cell);
  if (!cell || cell.muted) return undefined;
  const { tone } = cellStyle(cell);
  if (tone !== 'neutral') return TONE_FILL[tone];
  // Unless every socket is in sight, a declared port may have a socket as well.
  return cell.state === 'no-data' || !fullySeen ? 'hatched' : undefined;
}

export function cellGlyphs(cell: Cell | undefined, seen: boolean) {
  // Hatching alone says that nothing is known; the glyph marks a port that was in use when last seen.
  if (!cell || (cell.state === 'no-data' && cell.owners.length === 0)) return null;

  const probe = seen && !(cell.state === 'probe-failing' && cell.probe === 'failing') && cell.probe;
  const owned = cell.state === 'owned';
  if (owned && !probe) return null;
  return (
    <div className="flex h-full items-center justify-center">
      {!owned && <CellGlyph state={cell.state} muted={cell.muted} critical={cell.critical} />}
      {probe && <ProbeGlyph verdict={probe} className={owned ? 'ml-7' : '-mr-4 ml-1'} />}
    </div>
  );
}
