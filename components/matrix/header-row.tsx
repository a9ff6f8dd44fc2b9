import type { VirtualItem } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { memo, type ReactNode } from 'react';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { TONE_FILL, TONE_TEXT } from '@/components/ui/tone';
import type { Column } from '@/lib/model/matrix';
import { portKey } from '@/lib/model/port';
import { HEADER_HEIGHT } from './geometry';
import { GridLink } from './grid-link';
import type { Links } from './links';
import { gridCell } from './use-grid-focus';

type Props = {
  columns: Column[];
  visible: VirtualItem[];
  namesWidth: number;
  activeColumn?: number;
  links?: Links;
  corner: ReactNode;
};

const STACK = 'flex flex-col items-center px-0.5 pt-2.5 text-center';
const LABEL = 'line-clamp-3 text-[10px]/[11px] text-muted wrap-anywhere';

/** A browser breaks a name after a hyphen, but not after the slash of `shop/web` or the underscore of `node_exporter`. */
const breakable = (name: string) => name.split(/(?<=[/_])/).flatMap((part, index) => [part, <wbr key={index} />]);

export const HeaderRow = memo(function HeaderRow({ columns, visible, namesWidth, activeColumn, links, corner }: Props) {
  return (
    <div
      role="row"
      aria-rowindex={1}
      style={{ height: HEADER_HEIGHT }}
      className="sticky top-0 z-20 border-b border-line-strong bg-surface"
    >
      <div
        role="columnheader"
        {...gridCell(0, 0, activeColumn)}
        style={{ width: namesWidth }}
        className="sticky left-0 z-10 flex h-full items-center justify-between border-r bg-surface pr-1 pl-3 text-xs font-medium text-muted -outline-offset-2"
      >
        Nodes{corner}
      </div>
      {visible.map(({ index, start, size }) => {
        const column = columns[index];
        const tone = column?.severity && SEVERITY_STYLES[column.severity].tone;
        return (
          <div
            key={column ? portKey(column) : 'random'}
            role="columnheader"
            {...gridCell(0, index + 1, activeColumn)}
            style={{ left: start, width: size }}
            className={clsx('absolute inset-y-0 -outline-offset-2', tone && [TONE_FILL[tone], TONE_TEXT[tone]])}
          >
            {column ? (
              <GridLink href={links?.port(column)} className={STACK}>
                <span className="font-mono text-xs/5 font-semibold whitespace-nowrap">
                  {column.port}
                  {column.protocol !== 'tcp' && <span className="text-[9px] font-normal">/{column.protocol}</span>}
                </span>
                <span className={LABEL}>{breakable(column.label ?? column.service ?? '')}</span>
              </GridLink>
            ) : (
              <div className={STACK}>
                <span className="text-xs/5 font-semibold">Random</span>
                <span className={LABEL}>high ports</span>
              </div>
            )}
          </div>
        );
      })}
    </div>
  );
});
