import type { VirtualItem } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { memo } from 'react';
import type { Column } from '@/lib/model/matrix';
import { cellAt } from '@/lib/model/matrix-cell';
import { isSeen, listsAll } from '@/lib/model/sight';
import { describeCell, lineName, randomCount } from './describe';
import { lineHeight } from './geometry';
import { GridLink } from './grid-link';
import type { Line } from './lines';
import type { Links } from './links';
import { cellGlyphs, fillOf } from './port-cell';
import { RowHeader } from './row-header';
import { gridCell } from './use-grid-focus';

type Props = {
  line: Line;
  /** Its row in the grid, where the headers are row 0. */
  row: number;
  top: number;
  measure?: (element: Element | null) => void;
  columns: Column[];
  visible: VirtualItem[];
  namesWidth: number;
  activeColumn?: number;
  pointedColumn?: number;
  links?: Links;
  asOf?: string;
  onToggle: (key: string) => void;
};

export const LineRow = memo(function LineRow(props: Props) {
  const { line, row, top, measure, columns, visible, namesWidth, activeColumn, pointedColumn, links, asOf, onToggle } =
    props;
  const seen = isSeen(line.row);
  return (
    <div
      role="row"
      aria-rowindex={row + 1}
      ref={measure}
      data-index={row - 1}
      style={{ top, [measure ? 'minHeight' : 'height']: lineHeight(line) }}
      className={clsx(
        'absolute inset-x-0 flex border-b hover:bg-subtle',
        !measure && 'contain-strict',
        line.unfolded ? 'bg-subtle' : 'bg-surface',
      )}
    >
      <div
        role="rowheader"
        {...gridCell(row, 0, activeColumn)}
        style={{ width: namesWidth }}
        className="sticky left-0 z-10 shrink-0 border-r bg-inherit -outline-offset-2"
      >
        <RowHeader line={line} wraps={!!measure} href={links?.node(line.node)} asOf={asOf} onToggle={onToggle} />
      </div>
      {visible.map(({ index, start }, place) => {
        const column = columns[index];
        const cell = column && cellAt(line.row, column);
        const label = column
          ? describeCell(line, column, cell)
          : `Random high ports on ${lineName(line)}: ${randomCount(line)}`;
        // The grid follows a click on any cell. The link is for a new tab, the status bar and the context menu.
        const href = (index + 1 === activeColumn || index + 1 === pointedColumn) && links?.node(line.node, column);
        // Cells flow, as that is cheaper than placing each; a margin stands for the columns out of view.
        const skipped = start - (visible[place - 1]?.end ?? namesWidth);
        return (
          <div
            key={index}
            role="gridcell"
            aria-label={label}
            data-state={cell?.state}
            {...gridCell(row, index + 1, activeColumn)}
            style={skipped ? { marginLeft: skipped } : undefined}
            className={clsx(
              'w-(--cell-width) shrink-0 -outline-offset-2',
              column && fillOf(cell, listsAll(line.row, column.protocol)),
              href && 'relative',
              !column && 'grid place-items-center font-mono text-xs text-muted',
              !column && !seen && 'hatched',
            )}
          >
            {column ? cellGlyphs(cell, seen) : randomCount(line)}
            {href && <GridLink href={href} aria-label={label} className="absolute inset-0" />}
          </div>
        );
      })}
    </div>
  );
});
