import type { VirtualItem } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { memo } from 'react';
import { CELL_LOOKS } from '@/components/status/looks';
import { TONE_FILL } from '@/components/ui/tone';
import type { Cell, Column } from '@/lib/model/matrix';
import { CellGlyph, ProbeGlyph } from './cell-glyph';
import { describeCell, lineName, randomCount } from './describe';
import { lineHeight } from './geometry';
import { GridLink } from './grid-link';
import { cellAt, isSeen, type Line } from './lines';
import type { Links } from './links';
import { RowHeader } from './row-header';
import { gridCell } from './use-grid-focus';

type Props = {
  line: Line;
  /** Its row in the grid, where the headers are row 0. */
  row: number;
  top: number;
  columns: Column[];
  visible: VirtualItem[];
  namesWidth: number;
  activeColumn?: number;
  links?: Links;
  asOf?: string;
  onToggle: (key: string) => void;
};

function fillOf(cell: Cell | undefined) {
  if (!cell || cell.muted) return undefined;
  if (cell.state === 'no-data') return 'hatched';
  const { tone } = CELL_LOOKS[cell.state];
  return tone === 'neutral' ? undefined : TONE_FILL[tone];
}

function Glyphs({ cell, seen }: { cell: Cell; seen: boolean }) {
  // Hatching alone says that nothing is known; the glyph marks a port that was in use when last seen.
  if (cell.state === 'no-data' && cell.owners.length === 0) return null;
  const probe = seen && !(cell.state === 'probe-failing' && cell.probe === 'failing') && cell.probe;
  return (
    <span className="relative flex">
      <CellGlyph state={cell.state} loopback={cell.loopback} muted={cell.muted} />
      {probe && <ProbeGlyph verdict={probe} className="absolute top-1/2 left-full ml-1 -translate-y-1/2" />}
    </span>
  );
}

export const LineRow = memo(function LineRow(props: Props) {
  const { line, row, top, columns, visible, namesWidth, activeColumn, links, asOf, onToggle } = props;
  return (
    <div
      role="row"
      aria-rowindex={row + 1}
      style={{ top, height: lineHeight(line) }}
      className={clsx('absolute inset-x-0 border-b hover:bg-subtle', line.unfolded ? 'bg-subtle' : 'bg-surface')}
    >
      <div
        role="rowheader"
        {...gridCell(row, 0, activeColumn)}
        style={{ width: namesWidth }}
        className="sticky left-0 z-10 h-full border-r bg-inherit -outline-offset-2"
      >
        <RowHeader line={line} href={links?.node(line.node)} asOf={asOf} onToggle={onToggle} />
      </div>
      {visible.map(({ index, start, size }) => {
        const column = columns[index];
        const cell = column && cellAt(line.row, column);
        const label = column
          ? describeCell(line, column, cell)
          : `Random high ports on ${lineName(line)}: ${randomCount(line)}`;
        return (
          <div
            key={index}
            role="gridcell"
            aria-label={label}
            data-state={cell?.state}
            {...gridCell(row, index + 1, activeColumn)}
            style={{ left: start, width: size, backgroundPositionX: -start }}
            className={clsx(
              'absolute inset-y-0 -outline-offset-2',
              fillOf(cell),
              !column && !isSeen(line.row) && 'hatched',
            )}
          >
            <GridLink href={links?.node(line.node, column)} aria-label={label} className="grid place-items-center">
              {cell && <Glyphs cell={cell} seen={isSeen(line.row)} />}
              {!column && <span className="font-mono text-xs text-muted">{randomCount(line)}</span>}
            </GridLink>
          </div>
        );
      })}
    </div>
  );
});
