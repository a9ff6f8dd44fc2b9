import { formatDuration } from '@/components/time/format';
import { Time } from '@/components/time/time';
import { FLOATING } from '@/components/ui/tooltip';
import type { Cursor, EntryAtCursor } from './cursor';
import { LANE_HEIGHT } from './geometry';
import { ItemText } from './item-text';
import { HOUR } from './ticks';

const SHOWN = 4;

type Props = { cursor: Cursor; fraction: number; entries: EntryAtCursor[] };

/** Shifted by its own `fraction` of the plot's width, so that it never leaves the plot. */
export function CursorDetail({ cursor: { time, row }, fraction, entries }: Props) {
  return (
    <div
      role="tooltip"
      style={{
        left: `${100 * fraction}%`,
        translate: `${-100 * fraction}%`,
        top: row === undefined ? '100%' : (row + 1) * LANE_HEIGHT,
      }}
      className={`${FLOATING} absolute mt-2 w-max max-w-[min(22rem,100%)] divide-y text-xs *:px-2.5 *:py-1.5`}
    >
      <Time value={time} className="block font-semibold" />
      {entries.slice(0, SHOWN).map(({ lane, item, ended }, index) => (
        <div key={index}>
          <p className="mb-0.5 text-muted">
            {lane}
            {ended && ' · ended'}
            {item.to > item.from && (
              <>
                {' · '}
                {item.to === Infinity ? 'since' : `${formatDuration(item.to - item.from)} from`}{' '}
                <Time value={item.from} format={Math.abs(time - item.from) < 12 * HOUR ? 'clock' : 'full'} />
              </>
            )}
          </p>
          <ItemText item={item} brief />
        </div>
      ))}
      {entries.length > SHOWN && <p className="text-muted">and {entries.length - SHOWN} more</p>}
    </div>
  );
}
