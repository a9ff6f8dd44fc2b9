import { CELL_LOOKS, PROBE_LOOKS } from '@/components/status/looks';
import { plural } from '@/components/ui/count';
import type { Cell, Column } from '@/lib/model/matrix';
import { portKey } from '@/lib/model/port';
import { isSeen, type Line } from './lines';

export const lineName = ({ kind, row, node }: Line) => (kind === 'fold' ? plural(row.nodes.length, 'node') : node);

/** A cell in words, for a screen reader. */
export function describeCell(line: Line, column: Column, cell: Cell | undefined): string {
  const facts = cell
    ? [
        CELL_LOOKS[cell.state].label,
        cell.muted && 'pending or silenced',
        ...cell.owners,
        cell.loopback && 'loopback only',
        cell.probe && isSeen(line.row) && `probe ${PROBE_LOOKS[cell.probe].label.toLowerCase()}`,
      ]
    : ['Free'];
  return `${portKey(column)} on ${lineName(line)}: ${facts.filter(Boolean).join(', ')}`;
}

export function randomCount({ random: [fewest, most], row }: Line): string {
  if (most === 0) return isSeen(row) && !row.partial ? '0' : '?';
  return fewest === most ? String(most) : `${fewest}–${most}`;
}
