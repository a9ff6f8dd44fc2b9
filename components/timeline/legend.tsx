import { PROBE_STYLES } from '@/components/status/styles';
import type { Chart } from './lanes';

const ITEM = 'flex items-center gap-1.5';
const SWATCH = 'h-3 w-5 rounded-xs border border-line-strong';

/** Explains only what the chart holds. */
export function Legend({ chart: { lanes, gaps } }: { chart: Chart }) {
  const icons = new Set(lanes.flatMap(({ items }) => items.map(({ icon }) => icon)));
  return (
    <>
      {Object.values(PROBE_STYLES)
        .filter(({ icon }) => icons.has(icon))
        .map(({ icon: Icon, label }) => (
          <span key={label} className={ITEM}>
            <Icon aria-hidden className="size-3" /> Probe: {label.toLowerCase()}
          </span>
        ))}
      {lanes.some(({ faults }) => faults?.length) && (
        <span className={ITEM}>
          <span className={`${SWATCH} border-b-2 border-b-critical bg-subtle`} /> Has a finding
        </span>
      )}
      {gaps.length > 0 && (
        <span className={ITEM}>
          <span className={`${SWATCH} hatched`} /> Unknown
        </span>
      )}
    </>
  );
}
