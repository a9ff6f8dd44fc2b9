import { CELL_STYLES, forwardSource, PARTIAL_STYLE, PROBE_STYLES, SIGHT_STYLES } from '@/components/status/styles';
import type { Cell, Column, SummaryRow } from '@/lib/model/matrix';
import { plural } from '@/lib/model/count';
import { portKey } from '@/lib/model/port';
import { isFullySeen, isSeen } from '@/lib/model/sight';
import { isBlank, type Line } from './lines';

export const lineName = ({ kind, row, node }: Line) => (kind === 'fold' ? plural(row.nodeCount, 'node') : node);

/** Undefined for a row that is wholly in sight. */
export function sightStyleOf(row: SummaryRow) {
  if (!isSeen(row)) return SIGHT_STYLES[row.sight];
  if (isBlank(row)) return { ...SIGHT_STYLES['no-agent'], meaning: PARTIAL_STYLE.meaning };
  return row.partial ? PARTIAL_STYLE : undefined;
}

/** What a row says below its name, besides its faults. */
export const remarksOn = ({ notReady, muted }: SummaryRow) =>
  [notReady && 'NotReady', muted && `A fault is ${muted}`].flatMap((remark) => remark || []);

/** A cell in words, for a screen reader. */
export function describeCell(line: Line, column: Column, cell: Cell | undefined): string {
  const facts = cell
    ? [
        CELL_STYLES[cell.state].label,
        cell.muted && 'pending or silenced',
        ...cell.owners,
        forwardSource(cell),
        cell.state !== 'no-data' && line.row.sight === 'unconfirmed' && 'as last seen',
        cell.loopback && 'loopback only',
        cell.probe && isSeen(line.row) && `probe ${PROBE_STYLES[cell.probe].label.toLowerCase()}`,
      ]
    : ['Free'];
  return `${portKey(column)} on ${lineName(line)}: ${facts.filter(Boolean).join(', ')}`;
}

export function randomCount({ random: [fewest, most], row }: Line): string {
  if (most === 0) return isFullySeen(row) ? '0' : '?';
  return fewest === most ? String(most) : `${fewest}–${most}`;
}
