import { formatDuration } from '@/components/time/format';
import { Time } from '@/components/time/time';
import { FLOATING } from '@/components/ui/tooltip';
import type { Cursor, Reading } from './cursor';
import { LANE_HEIGHT } from './geometry';
import { MarkText } from './mark-text';
import { HOUR } from './ticks';

const SHOWN = 4;

type Props = { cursor: Cursor; share: number; readings: Reading[] };

/** Shifted by its own `share` of the plot's width, so that it never leaves the plot. */
export function CursorDetail({ cursor: { time, row }, share, readings }: Props) {
  return (
    <div
      role="tooltip"
      style={{
        left: `${100 * share}%`,
        translate: `${-100 * share}%`,
        top: row === undefined ? '100%' : (row + 1) * LANE_HEIGHT,
      }}
      className={`${FLOATING} absolute mt-2 w-max max-w-[min(22rem,100%)] divide-y text-xs *:px-2.5 *:py-1.5`}
    >
      <Time value={time} className="block font-semibold" />
      {readings.slice(0, SHOWN).map(({ lane, mark, ended }, index) => (
        <div key={index}>
          <p className="mb-0.5 text-muted">
            {lane}
            {ended && ' · ended'}
            {mark.to > mark.from && (
              <>
                {' · '}
                {mark.to === Infinity ? 'since' : `${formatDuration(mark.to - mark.from)} from`}{' '}
                <Time value={mark.from} format={Math.abs(time - mark.from) < 12 * HOUR ? 'clock' : 'full'} />
              </>
            )}
          </p>
          <MarkText mark={mark} brief />
        </div>
      ))}
      {readings.length > SHOWN && <p className="text-muted">and {readings.length - SHOWN} more</p>}
    </div>
  );
}
