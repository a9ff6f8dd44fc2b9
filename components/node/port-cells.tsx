import { CellGlyph } from '@/components/matrix/cell-glyph';
import { CELL_STYLES, cellStyle } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { MomentLink } from '@/components/time/at';
import { Td } from '@/components/ui/table';
import { portPath } from '@/lib/model/paths';
import { hasFault, type PortEntry } from './port-entries';

export const PORT_HEAD = ['Port', 'State'];

/** The two cells of `PORT_HEAD`, which span all of a port's rows. */
export function PortCells({ entry, span, cluster }: { entry: PortEntry; span: number; cluster?: string }) {
  const { key, cell } = entry;
  return (
    <>
      <th
        scope="row"
        rowSpan={span}
        className="w-20 md:w-28 px-3 py-1.5 align-top font-mono text-xs/5 font-semibold whitespace-nowrap"
      >
        {cluster ? (
          <MomentLink
            href={portPath(cluster, entry)}
            title="Who holds it across the fleet"
            className="text-accent hover:underline"
          >
            {key}
          </MomentLink>
        ) : (
          key
        )}
      </th>
      <Td rowSpan={span} className="w-32 basis-[calc(100%-6rem)] self-center whitespace-nowrap">
        {cell && hasFault(entry) && (
          <span className="flex items-center gap-1.5 text-xs text-muted">
            <StatusBadge status={cell.muted ? { ...CELL_STYLES[cell.state], tone: 'neutral' } : cellStyle(cell)} />
            {cell.muted && 'not open'}
          </span>
        )}
        {cell && !hasFault(entry) && (
          <span title={CELL_STYLES[cell.state].meaning} className="flex items-center gap-1 text-xs/5 text-muted">
            <span className="grid w-4.5 justify-end">
              <span className="grid w-3.5 place-items-center">
                <CellGlyph state={cell.state} loopback={cell.loopback} />
              </span>
            </span>
            {cell.state === 'no-data' && entry.listeners.length > 0 ? 'Last seen' : CELL_STYLES[cell.state].label}
          </span>
        )}
      </Td>
    </>
  );
}
