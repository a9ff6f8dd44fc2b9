import type { ReactNode } from 'react';
import { CELL_STYLES, cellStyle, forwardSource, PROBE_STYLES } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { Time } from '@/components/time/time';
import { FLOATING } from '@/components/ui/tooltip';
import { formatCount } from '@/lib/model/count';
import type { Column } from '@/lib/model/matrix';
import { cellAt } from '@/lib/model/matrix-cell';
import { portKey } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { lineName, sightStyleOf } from './describe';
import type { Line } from './lines';

const WIDTH = 288;
const MARGIN = 8;
const NAMED_NODES = 3;

const Title = ({ children }: { children: ReactNode }) => <p className="font-semibold">{children}</p>;
const Note = ({ children }: { children: ReactNode }) => <p className="text-muted">{children}</p>;

function AboutLine({ line }: { line: Line }) {
  const { row, kind } = line;
  const sight = sightStyleOf(row);
  const more = row.nodeCount - NAMED_NODES;
  return (
    <>
      <Title>{lineName(line)}</Title>
      {row.faults.map((fault) => (
        <p key={fault}>{fault}</p>
      ))}
      {row.notReady && <p>The Node is not Ready.</p>}
      {sight && <p>{sight.meaning}</p>}
      {kind === 'fold' && (
        <Note>
          With the same ports and owners: {row.nodes.slice(0, NAMED_NODES).join(', ')}
          {more > 0 && ` and ${formatCount(more)} more`}.
        </Note>
      )}
      {kind !== 'member' && <Note>Pool: {row.pools.join(', ')}</Note>}
    </>
  );
}

function AboutCell({ line, column, linked }: { line: Line; column: Column; linked: boolean }) {
  const cell = cellAt(line.row, column);
  return (
    <>
      <Title>
        <span className="font-mono">{portKey(column)}</span> on {lineName(line)}
      </Title>
      {cell ? (
        <>
          <p className="flex flex-wrap items-center gap-1.5">
            <StatusBadge status={cellStyle(cell)} />
            {cell.state === 'no-data' && cell.owners.length > 0 && (cell.read ? 'last forwarded by ' : 'last held by ')}
            {cell.owners.join(', ')}
            {cell.loopback && ' (loopback only)'}
          </p>
          <Note>
            {CELL_STYLES[cell.state].meaning} {cell.muted && 'The finding is pending or silenced.'}
          </Note>
          {forwardSource(cell) && <Note>The forward is {forwardSource(cell)}.</Note>}
          {line.row.heardAt && (
            <Note>
              Not current: as last seen at <Time value={line.row.heardAt} />.
            </Note>
          )}
          {cell.probe && isSeen(line.row) && <Note>Probe: {PROBE_STYLES[cell.probe].meaning}</Note>}
        </>
      ) : (
        <Note>Free: nothing holds or forwards it.</Note>
      )}
      {linked && line.kind === 'fold' && <Note>Opens the first of them, {line.node}.</Note>}
    </>
  );
}

type Props = { anchor: DOMRect; line?: Line; column?: Column | 'random'; linked: boolean };

/** One tooltip for the whole grid, since one for each cell would be paid for on every scroll. */
export function GridTooltip({ anchor, line, column, linked }: Props) {
  if (!line && !column) return null;
  const left = Math.max(MARGIN, Math.min(anchor.left + (anchor.width - WIDTH) / 2, innerWidth - WIDTH - 3 * MARGIN));
  const side = anchor.top > innerHeight / 3 ? { bottom: innerHeight - anchor.top + 4 } : { top: anchor.bottom + 4 };
  return (
    <div
      role="tooltip"
      style={{ left, width: WIDTH, ...side }}
      className={`${FLOATING} pointer-events-none fixed flex flex-col gap-1 px-3 py-2 text-xs wrap-anywhere`}
    >
      {column === 'random' ? (
        <>
          <Title>Random high ports</Title>
          <Note>Ports that nothing declares and that differ by node are counted here, and listed on the node.</Note>
        </>
      ) : line ? (
        column ? (
          <AboutCell line={line} column={column} linked={linked} />
        ) : (
          <AboutLine line={line} />
        )
      ) : (
        column && (
          <>
            <Title>
              <span className="font-mono">{portKey(column)}</span> {column.label}
            </Title>
            {column.service && <p>Service {column.service} takes it on every node.</p>}
            {linked && <Note>Opens who holds it across the fleet.</Note>}
          </>
        )
      )}
    </div>
  );
}
