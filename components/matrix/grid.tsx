import { useEffect, useState, type CSSProperties, type MouseEvent, type ReactNode, type SyntheticEvent } from 'react';
import { useRouter } from '@/components/ui/link';
import type { Column } from '@/lib/model/matrix';
import { HEADER_HEIGHT } from './geometry';
import { GridTooltip } from './grid-tooltip';
import { HeaderRow } from './header-row';
import type { Position } from './keyboard';
import { LineRow } from './line-row';
import type { Line } from './lines';
import type { Links } from './links';
import { useRowKeys } from './row-keys';
import { cellOf, useGridFocus } from './use-grid-focus';
import { useVirtualGrid } from './use-virtual-grid';

type Props = {
  label: string;
  lines: Line[];
  columns: Column[];
  asOf: string;
  links?: Links;
  corner: ReactNode;
  onToggle: (key: string) => void;
};

/** The cell under the pointer, or that the keyboard has reached. */
function useTip() {
  const [tip, setTip] = useState<{ element: HTMLElement; position: Position; anchor: DOMRect }>();
  useEffect(() => {
    if (!tip) return;
    // A key press scrolls before it focuses, and its scroll event comes later: only a move of the cell counts.
    const hideIfMoved = () => {
      const { top, left } = tip.element.getBoundingClientRect();
      if (top !== tip.anchor.top || left !== tip.anchor.left) setTip(undefined);
    };
    addEventListener('scroll', hideIfMoved, true);
    return () => removeEventListener('scroll', hideIfMoved, true);
  }, [tip]);

  function show({ target }: SyntheticEvent) {
    const cell = cellOf(target);
    if (cell?.element !== tip?.element) setTip(cell && { ...cell, anchor: cell.element.getBoundingClientRect() });
  }
  return { tip, show, hide: () => setTip(undefined) };
}

export function Grid({ label, lines, columns, asOf, links, corner, onToggle }: Props) {
  const router = useRouter();
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  // One column more, for the random ports.
  const last = { row: lines.length, column: columns.length + 1 };
  const focus = useGridFocus(scroller, last);
  const view = useVirtualGrid(scroller, lines, last.column, focus.active);
  const keys = useRowKeys(view.rows.map(({ index }) => index));
  const { tip, show, hide } = useTip();

  function follow(event: MouseEvent) {
    hide();
    const { row = 0, column = 0 } = cellOf(event.target)?.position ?? {};
    const href =
      row > 0 && column > 0
        ? links?.node(lines[row - 1]!.node, columns[column - 1])
        : (event.target as Element).closest('a')?.getAttribute('href');
    if (!href || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.push(href);
  }

  const shared = { columns, links, visible: view.columns, namesWidth: view.widths.names };
  const activeIn = (row: number) => (focus.active.row === row ? focus.active.column : undefined);
  return (
    <>
      <div
        ref={setScroller}
        role="grid"
        aria-label={label}
        aria-rowcount={last.row + 1}
        aria-colcount={last.column + 1}
        onClick={follow}
        onKeyDown={(event) => (event.key === 'Escape' ? hide() : focus.onKeyDown(event))}
        onFocus={(event) => {
          focus.onFocus(event);
          if (event.target.matches(':focus-visible')) show(event);
        }}
        // Hiding while the focus moves within the grid would remove the hovered cell's link in the middle of a click.
        onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || hide()}
        onPointerMove={(event) => event.pointerType === 'mouse' && show(event)}
        onPointerLeave={hide}
        style={{ scrollPaddingTop: HEADER_HEIGHT, scrollPaddingLeft: view.widths.names }}
        className="isolate max-h-[max(20rem,100dvh-11rem)] overflow-auto overscroll-x-contain"
      >
        <div
          role="rowgroup"
          className="relative"
          style={{ width: view.width, height: view.height, '--cell-width': `${view.widths.cell}px` } as CSSProperties}
        >
          <HeaderRow {...shared} corner={corner} activeColumn={activeIn(0)} />
          {view.rows.map(({ index, start }) => (
            <LineRow
              // An element that is measured has to stay with its line.
              key={view.measure ? lines[index]!.key : keys.get(index)}
              {...shared}
              line={lines[index]!}
              row={index + 1}
              top={start}
              measure={view.measure}
              activeColumn={activeIn(index + 1)}
              pointedColumn={tip?.position.row === index + 1 ? tip.position.column : undefined}
              // Only a stale row shows an age, so the others need not be drawn again on each poll.
              asOf={lines[index]!.row.heardAt && asOf}
              onToggle={onToggle}
            />
          ))}
        </div>
      </div>
      {tip && (
        <GridTooltip
          anchor={tip.anchor}
          line={lines[tip.position.row - 1]}
          column={tip.position.column === last.column ? 'random' : columns[tip.position.column - 1]}
          linked={links !== undefined}
        />
      )}
    </>
  );
}
